#pragma once

#include "warpfit/documents/capture_file.hpp"
#include "warpfit/kernel/replay.hpp"
#include "warpfit/occupancy/gpu_limits.hpp"

#include <functional>

// Which variants of a launch are worth timing.
namespace warpfit {

Launch launchOfSizes(const Kernel& kernel, const CapturedStep& step, const LaunchSizes& sizes);

/// A larger or smaller block gets the grid for the same threads in all, and a larger one its share of dynamic shared
/// memory. Throws InputError if that grid is too large.
LaunchSizes changedSizes(LaunchSizes sizes, const VariantChange& change);

/// The fewest registers, from the launch's own, with which at most so many blocks fit. Absent if none does it.
std::optional<int> registersForBlocks(const GpuLimits& limits, Launch launch, int blocksPerSm);

/// From the most. Each is fewer than the grid puts on an SM.
std::vector<int> fewerBlocksToTry(const GpuLimits& limits, const Launch& launch);

/// A sentence, for where there are none.
std::string whyNoFewerBlocks(const GpuLimits& limits, const Launch& launch);

/// The ends of the occupancy steps around the launch's own.
std::vector<int> registerCapsToTry(const GpuLimits& limits, const Launch& launch);

/// Smaller or larger blocks, from the nearest.
std::vector<Extent> blocksToTry(const GpuLimits& limits, const Launch& launch, bool isLarger);

/// Adds a variant to the replay. False if it did not run to its end.
using TryVariant = std::function<bool(const VariantChange& change, bool isCareful)>;

/// Each kind alone, then the best together, and the fastest again. `capped` has the register caps that compile.
void tryUsualVariants(const Replay& replay, const GpuLimits& limits, const Launch& launch,
                      const std::vector<VariantChange>& capped, const TryVariant& tryOut);

} // namespace warpfit
