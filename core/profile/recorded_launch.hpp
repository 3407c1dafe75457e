#pragma once

#include "warpfit/kernel/kernel.hpp"
#include "warpfit/profile/profile.hpp"

namespace warpfit {

/// One launch that ran.
struct RecordedLaunch {
    std::string name; ///< Mangled or not.
    std::optional<ComputeCapability> capability;
    LaunchShape shape;
    std::optional<double> profilerOccupancy; ///< The profiler's own theoretical figure.
    std::optional<double> achievedOccupancy;
    std::optional<std::int64_t> startNs; ///< Absent where the profiler changes when kernels start.
    std::optional<std::int64_t> durationNs;
    std::string_view operatorName;
    bool isFromLibrary = false;
};

/// The launch as a row of a list of kernels. Throws InputError if a figure is outside the range of its input.
Kernel asKernel(const RecordedLaunch& launch);

} // namespace warpfit
