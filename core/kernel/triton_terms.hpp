#pragma once

#include "warpfit/kernel/kernel.hpp"
#include "warpfit/occupancy/advice.hpp"
#include "warpfit/occupancy/sweep.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// A launch in the terms that Triton takes: num_warps, num_stages and maxnreg.
namespace warpfit {

/// num_warps is 2 to the power of 0 up to this.
inline constexpr int largestWarpsExponent = 5;

bool isTritonWarpCount(std::int64_t warps);

/// The launch as if compiled with that num_warps, and all else stayed. Throws InputError unless Triton takes it.
Launch withTritonWarps(Launch launch, std::int64_t warps);

/// The block size in whole warps.
int warpsOf(const Launch& launch);

/// One step for each num_warps, which is its `first` and `last`.
std::vector<Step> sweepTritonWarps(const GpuLimits& limits, const Launch& launch);

/// occupancyMap() with one column for each num_warps.
OccupancyMap tritonOccupancyMap(const GpuLimits& limits, const Launch& launch);

/// The kernel's shared memory with that num_stages, if all of it is buffers of one size. Absent where that cannot be
/// trusted.
std::optional<int> sharedBytesOfStages(int stages, const Kernel& kernel);

/// The most num_stages that `sharedBytes` hold, by that estimate.
std::optional<int> stagesWithin(int sharedBytes, const Kernel& kernel);

/// " (compiled with num_warps=4, num_stages=3)", to follow its name. Empty for a kernel with no such options.
std::string compiledOptionsPhrase(const Kernel& kernel);

/// adviceFor(), with only what Triton can be told.
std::vector<Advice> tritonAdviceFor(const GpuLimits& limits, const Launch& launch, const Kernel& kernel);

/// The num_stages that the advice sets, if it sets one.
std::optional<int> advisedStages(const Advice& advice, const Kernel& kernel);

/// "num_warps=8 with maxnreg=128"
std::string describeTritonChange(const Advice& advice, const Kernel& kernel);

/// "Most warps fit with num_warps 4 or 8, at these registers (25 %)."
std::string describeBestTritonWarps(const GpuLimits& limits, const Launch& launch);

/// The num_warps with the highest occupancy; none if none runs.
std::vector<int> bestTritonWarps(const GpuLimits& limits, const Launch& launch);

} // namespace warpfit
