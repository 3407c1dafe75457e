#include "warpfit/documents/recorded_members.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

namespace warpfit {

std::int64_t figureMember(const JsonValue& object, const std::string& key, std::int64_t most) {
    const std::int64_t number = integerMember(object, key);
    if (number < 0 || number > most) {
        throw InputError(fmt::format("{} is out of range", inQuotes(key)));
    }
    return number;
}

bool flagMember(const JsonValue& object, const std::string& key) {
    return requiredMember(object, key, JsonValue::value_t::boolean).get<bool>();
}

std::optional<Extent> optionalExtent(const JsonValue& object, const std::string& key) {
    return hasMember(object, key) ? std::optional(Extent::parse(textMember(object, key))) : std::nullopt;
}

std::optional<std::string> optionalFileName(const JsonValue& object, const std::string& key) {
    if (!hasMember(object, key)) {
        return std::nullopt;
    }
    std::string name = textMember(object, key);
    if (contains(name, "/") || contains(name, std::string_view("\0", 1)) || name == "." || name == "..") {
        throw InputError(fmt::format("{} is a path, and no file name", inQuotes(key)));
    }
    return name;
}

std::vector<std::string> textsMember(const JsonValue& object, const std::string& key) {
    std::vector<std::string> texts;
    for (const JsonValue& item : requiredMember(object, key, JsonValue::value_t::array)) {
        if (!item.is_string()) {
            throw InputError(fmt::format("an item of {} is no string", inQuotes(key)));
        }
        texts.push_back(item.get<std::string>());
    }
    return texts;
}

JsonValue textOrNull(const std::string& text) {
    return text.empty() ? JsonValue() : JsonValue(text);
}

JsonValue recordedShapeJson(const LaunchShape& shape) {
    return {{"grid", orNull(shape.grid, &Extent::toString)},
            {"threads", orNull(shape.threads, &Extent::toString)},
            {"cluster", orNull(shape.cluster, &Extent::toString)},
            {"registers", orNull(shape.registers)},
            {"static_shared_bytes", shape.staticSharedBytes},
            {"dynamic_shared_bytes", orNull(shape.dynamicSharedBytes)},
            {"carveout_percent", orNull(shape.carveoutPercent)},
            {"multiprocessors", orNull(shape.multiprocessors)}};
}

LaunchShape readRecordedShape(const JsonValue& object) {
    return {.threads = optionalExtent(object, "threads"),
            .grid = optionalExtent(object, "grid"),
            .cluster = optionalExtent(object, "cluster"),
            .registers = optionalFigure(object, "registers"),
            .staticSharedBytes = optionalFigure(object, "static_shared_bytes").value_or(0),
            .dynamicSharedBytes = optionalFigure(object, "dynamic_shared_bytes"),
            .carveoutPercent = optionalFigure(object, "carveout_percent"),
            .multiprocessors = optionalFigure(object, "multiprocessors")};
}

} // namespace warpfit
