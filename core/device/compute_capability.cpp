#include "warpfit/device/compute_capability.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

namespace warpfit {
namespace {

std::optional<ComputeCapability> fromDigits(std::string_view majorText, std::string_view minorText) {
    const auto major = toInteger(majorText);
    const auto minor = toInteger(minorText);
    if (!major || !minor || *major < 1 || *major > 99 || *minor < 0 || *minor > 99) {
        return std::nullopt;
    }
    return ComputeCapability{static_cast<int>(*major), static_cast<int>(*minor)};
}

} // namespace

std::optional<ComputeCapability> ComputeCapability::parse(std::string_view text) {
    const std::string lower = lowerCase(trimmed(text));
    std::string_view rest = lower;
    if (rest.ends_with('a') || rest.ends_with('f')) {
        rest.remove_suffix(1);
    }
    if (const auto dot = rest.find('.'); dot != std::string_view::npos) {
        return fromDigits(rest.substr(0, dot), rest.substr(dot + 1));
    }
    for (const std::string_view prefix : {"sm_", "sm-", "sm ", "sm", "compute_"}) {
        if (rest.starts_with(prefix) && rest.size() > prefix.size()) {
            rest.remove_prefix(prefix.size());
            return fromDigits(rest.substr(0, rest.size() - 1), rest.substr(rest.size() - 1));
        }
    }
    return std::nullopt;
}

std::string ComputeCapability::toString() const {
    return fmt::format("{}.{}", major, minor);
}

std::string ComputeCapability::targetName() const {
    return fmt::format("sm_{}{}", major, minor);
}

bool ComputeCapability::atLeast(std::string_view wanted) const {
    const auto parsed = parse(wanted);
    if (!parsed) {
        throw InputError(fmt::format("{} is not a compute capability such as 8.6", inQuotes(wanted)));
    }
    return *this >= *parsed;
}

} // namespace warpfit
