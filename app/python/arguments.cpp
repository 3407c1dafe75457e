#include "app/python/arguments.hpp"

#include "app/python/results.hpp"
#include "app/python/waiting.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/workload/device_name.hpp"

#include <fmt/format.h>
#include <nanobind/stl/string.h>

#include <algorithm>

namespace warpfit::python {
namespace {

/// NumPy's count too.
bool isInteger(nb::handle object) {
    return PyIndex_Check(object.ptr()) != 0 && !nb::isinstance<nb::bool_>(object);
}

std::string integerText(nb::handle object, std::string_view wanted) {
    if (!isInteger(object)) {
        refuseType(object, wanted);
    }
    return nb::str(object.attr("__index__")()).c_str();
}

std::string optionText(nb::handle value, const InputInfo& info) {
    const bool isShape = info.kind == InputKind::Shape;
    const std::string wanted =
        fmt::format("{} must be an int{} or a str", info.key, isShape ? ", a tuple of ints" : "");
    if (nb::isinstance<nb::str>(value)) {
        return nb::cast<std::string>(value);
    }
    if (isShape && (nb::isinstance<nb::tuple>(value) || nb::isinstance<nb::list>(value))) {
        std::vector<std::string> sides;
        for (const nb::handle side : value) {
            sides.push_back(integerText(side, wanted));
        }
        return joined(sides, "x");
    }
    return integerText(value, wanted);
}

const InputInfo& inputWithKey(std::string_view key) {
    const auto found = std::ranges::find(launchInputs(), key, &InputInfo::key);
    if (found == launchInputs().end()) {
        std::vector<std::string> keys;
        for (const InputInfo& info : launchInputs()) {
            keys.emplace_back(info.key);
        }
        throw nb::type_error(
            fmt::format("unexpected keyword {}; a launch has {}", inQuotes(key), listInWords(keys)).c_str());
    }
    return *found;
}

} // namespace

std::optional<std::filesystem::path> pathIn(nb::handle object) {
    if (!nb::isinstance<nb::str>(object) && !nb::hasattr(object, "__fspath__")) {
        return std::nullopt;
    }
    const auto encoded = nb::cast<nb::bytes>(nb::module_::import_("os").attr("fsencode")(object));
    const std::string_view name(encoded.c_str(), encoded.size());
    if (name.find('\0') != std::string_view::npos) {
        throw InputError("a name cannot hold a null character");
    }
    return name;
}

void refuseType(nb::handle object, std::string_view wanted) {
    throw nb::type_error(fmt::format("{}, not {}", wanted, nb::inst_name(object).c_str()).c_str());
}

Device deviceIn(nb::handle object, std::vector<std::string>& notes) {
    if (nb::isinstance<DeviceResult>(object)) {
        return nb::cast<const DeviceResult&>(object).device;
    }
    const auto path = pathIn(object);
    const std::string name =
        path ? path->string() : integerText(object, "a device must be a name, an ordinal, a path or a Device");
    return waitFor([&name, &notes](const std::stop_token& /*unused*/) { return namedDevice(name, notes); });
}

LaunchChoice launchChoiceIn(const nb::kwargs& keywords) {
    LaunchChoice choice;
    for (const auto [key, value] : keywords) {
        const InputInfo& info = inputWithKey(nb::str(key).c_str());
        if (value.is_none()) {
            continue;
        }
        try {
            const std::string text = optionText(value, info);
            if (trimmed(text).empty()) {
                throw InputError("the value is empty");
            }
            parseInput(choice.launch, info.input, text);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}", info.key, error.what()));
        }
        choice.overrides.push_back(info.input);
    }
    std::ranges::sort(choice.overrides);
    return choice;
}

} // namespace warpfit::python
