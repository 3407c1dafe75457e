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

/// Throws InputError, which names the kernel, if a figure is outside the range of its launch input.
void validate(const RecordedLaunch& launch);

/// The carve-out that a CUfunc_cache value asks for, as cuda_occupancy.h takes it.
std::optional<int> carveoutOfCacheConfiguration(std::int64_t value);

/// A profiler gives the shared memory that the SM had. It was a preference if more would have held more blocks.
std::optional<int> carveoutBehind(std::int64_t smBytes, const LaunchShape& shape, ComputeCapability capability);

/// A launch that Nsight Compute lists on its own, with what it measured.
struct SingleLaunch {
    std::string symbol;
    std::string file;
    std::optional<ComputeCapability> capability;
    KernelRunPointer run;
};

/// Stands in for code that no build has, with what a launch tells of it.
Kernel kernelOfShape(const std::string& symbol, std::optional<ComputeCapability> capability, const LaunchShape& shape);

} // namespace warpfit
