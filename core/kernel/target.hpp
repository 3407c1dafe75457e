#pragma once

#include "warpfit/device/device.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warpfit {

/// What a piece of GPU code was compiled for.
struct Target {
    /// From the most general to the most specific: sm_100, sm_100f, sm_100a.
    enum class Variant : std::uint8_t { Plain, Family, Exact };

    ComputeCapability capability;
    Variant variant = Variant::Plain;

    /// Reads "sm_86", "sm_90a" or "sm_100f".
    static std::optional<Target> parse(std::string_view text);
    /// From 86 for sm_86, as binaries store it.
    static Target fromNumber(int number, Variant variant = Variant::Plain);

    [[nodiscard]] std::string toString() const;

    /// Machine code runs on its own major version from its minor on, and an `a` target on its own capability only.
    /// Of the targets that run on a device, the driver picks the greatest.
    [[nodiscard]] bool runsOn(ComputeCapability device) const;
    /// For PTX, which a plain target takes to any later architecture.
    [[nodiscard]] bool compilesFor(ComputeCapability device) const {
        return runsOn(device) || (variant == Variant::Plain && capability <= device);
    }

    auto operator<=>(const Target&) const = default;
};

/// Whether the device has at least the capability "8.6" or "sm_86". A target such as "sm_90a" or "sm_100f" must also
/// run on it. Throws InputError for other text.
bool meetsRequirement(const Device& device, std::string_view required);

/// The static shared memory that a kernel declares, from the size in a linked cubin or from cuobjdump.
int withoutReservedShared(int linkedBytes, const Target& target);

} // namespace warpfit
