#pragma once

#include "warpfit/kernel/kernel.hpp"

namespace warpfit {

/// The resources and sizes of a launch, as a profiler gives them. What it does not say is absent.
struct LaunchShape {
    std::optional<Extent> threads;
    std::optional<Extent> grid;
    std::optional<Extent> cluster;
    std::optional<int> registers;
    int staticSharedBytes = 0;
    std::optional<int> dynamicSharedBytes;
    int sharedToleranceBytes = 0; ///< How far the profiler's rounding can have moved their sum.
    std::optional<int> barriers;
    bool barriersAreInferred = false;

    bool operator==(const LaunchShape&) const = default;
};

/// One launch that ran.
struct RecordedLaunch {
    std::string name;
    std::optional<ComputeCapability> capability;
    LaunchShape shape;
    std::optional<double> profilerOccupancy; ///< The profiler's own theoretical figure.
    std::optional<double> achievedOccupancy;
};

/// The launch as a row of a list of kernels. Throws InputError if a figure is outside the range of its input.
Kernel asKernel(const RecordedLaunch& launch);

} // namespace warpfit
