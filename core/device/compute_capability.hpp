#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace warpfit {

struct ComputeCapability {
    int major = 0;
    int minor = 0;

    /// Reads "8.6", "sm_86", "sm_90a" or "compute_100f".
    static std::optional<ComputeCapability> parse(std::string_view text);

    /// "8.6"
    [[nodiscard]] std::string toString() const;
    /// "sm_86"
    [[nodiscard]] std::string targetName() const;

    [[nodiscard]] constexpr bool atLeast(int wantedMajor, int wantedMinor) const {
        return *this >= ComputeCapability{wantedMajor, wantedMinor};
    }
    /// Throws InputError unless parse() reads `wanted`.
    [[nodiscard]] bool atLeast(std::string_view wanted) const;

    auto operator<=>(const ComputeCapability&) const = default;
};

} // namespace warpfit
