#pragma once

#include "warpfit/occupancy/occupancy.hpp"

#include <optional>
#include <string>
#include <vector>

// The model solved backwards. Every figure is found by asking evaluate(), so it cannot disagree with it.
namespace warpfit {

/// The most that a block may use if `blocksPerSm` of them are to share an SM.
struct Budget {
    int blocksPerSm = 0;
    /// Empty, or why no budget reaches that many blocks; the figures are then absent.
    std::string obstacle;
    std::optional<double> occupancy;
    std::optional<int> registers;
    std::optional<int> sharedBytes; ///< Static, dynamic and per-thread together.
    /// What that leaves beside the launch's static and per-thread bytes; absent if they alone exceed it.
    std::optional<int> dynamicSharedBytes;
    std::optional<int> barriers;
    std::optional<std::string> launchBounds; ///< "__launch_bounds__(256, 4)"
    std::optional<int> tensorColumns;        ///< Absent unless the launch has some.
};

/// For the launch's block size, carve-out and cluster. Throws InputError for a target below 1.
Budget budgetFor(const GpuLimits& limits, const Launch& launch, int targetBlocksPerSm);

/// A sentence for each figure, or the obstacle.
std::vector<std::string> describe(const Budget& budget);

/// The largest values that keep the blocks per SM, each with the other inputs as they are.
struct Headroom {
    int registers = 0;
    int dynamicSharedBytes = 0;
};

/// Absent if the launch cannot run.
std::optional<Headroom> headroomOf(const GpuLimits& limits, const Launch& launch);

/// "Room for 8 more registers and 55 KiB more shared memory at the same occupancy."
std::string describe(const Headroom& headroom, const Launch& launch);

struct BestBlockSizes {
    std::vector<int> threads; ///< Whole warps, ascending; empty if no size runs.
    double occupancy = 0;
};

/// Follows the launch's shared memory per thread.
BestBlockSizes bestBlockSizes(const GpuLimits& limits, const Launch& launch);

/// "Most warps fit with 32, 64 or 128 threads (43.75 %)."
std::string describe(const BestBlockSizes& best);

} // namespace warpfit
