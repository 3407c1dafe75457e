#pragma once

#include "warpfit/device/device.hpp"

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpfit {

inline constexpr std::array bytesInFlightChoices{4, 16, 64};

/// What kernels found out about one GPU. A device holds these as properties whose origin is Measured.
struct Measurements {
    std::map<std::string, std::int64_t> figures; ///< By property key.
    std::vector<int> smGroups;                   ///< Largest first; empty without clusters.
    /// Copy bandwidth in GB/s, by bytes in flight per thread and then by resident warps per SM.
    std::map<int, std::map<int, double>> bandwidthByWarps;
    std::vector<std::string> notes; ///< They are not kept with the device.

    static Measurements of(const Device& device);
    void applyTo(Device& device) const;
    [[nodiscard]] bool isEmpty() const { return figures.empty() && smGroups.empty() && bandwidthByWarps.empty(); }
};

/// A measured rate beside its theoretical peak.
struct MeasuredRate {
    const Property* property;
    std::int64_t value = 0;
    std::optional<std::int64_t> peak; ///< For arithmetic, at the clock that was observed.
};

std::vector<MeasuredRate> measuredRates(const Device& device);

/// Whether more resident warps would speed up a kernel that only moves memory: a sentence for each curve.
std::vector<std::string> wouldMoreWarpsHelp(const Measurements& measurements, int warpsPerSm);

/// Between the measured points, and level beyond them. The curve must not be empty.
double bandwidthAt(const std::map<int, double>& curve, int warpsPerSm);

} // namespace warpfit
