#pragma once

#include "warpfit/occupancy/gpu_limits.hpp"
#include "warpfit/occupancy/launch.hpp"
#include "warpfit/occupancy/limiter.hpp"

#include <array>
#include <cstdint>
#include <limits>
#include <optional>

namespace warpfit {

/// The smallest allocation of tensor memory. Larger ones are powers of two.
inline constexpr int fewestTensorColumns = 32;

/// How many blocks of a launch one SM holds, and why. Where that is a range, the figures are its lower end.
struct Occupancy {
    static constexpr int unlimited = std::numeric_limits<int>::max();

    int blocksPerSm = 0; ///< 0 if the launch cannot run.
    int warpsPerBlock = 0;
    int maxWarpsPerSm = 1;
    std::array<int, allLimiters.size()> blockLimits{}; ///< By Limiter; `unlimited` where one does not apply.

    int registersPerWarp = 0;             ///< As allocated.
    std::int64_t sharedPerBlockBytes = 0; ///< As allocated, with the reserved bytes.
    int carveoutBytes = 0;                ///< The shared memory that the SM is configured with.
    int tensorColumnsPerBlock = 0;        ///< As allocated.
    int possibleExtraBlocks = 0;          ///< If unknown tensor columns turn out to be the fewest.

    [[nodiscard]] int warpsPerSm() const { return blocksPerSm * warpsPerBlock; }
    [[nodiscard]] double fraction() const { return static_cast<double>(warpsPerSm()) / maxWarpsPerSm; }

    [[nodiscard]] bool isRange() const { return possibleExtraBlocks > 0; }
    [[nodiscard]] int mostBlocksPerSm() const { return blocksPerSm + possibleExtraBlocks; }
    [[nodiscard]] double highestFraction() const {
        return static_cast<double>(mostBlocksPerSm() * warpsPerBlock) / maxWarpsPerSm;
    }

    /// The blocks that this limiter alone would allow; absent if it does not apply.
    [[nodiscard]] std::optional<int> blockLimit(Limiter limiter) const;

    /// Every limiter that equals blocksPerSm.
    [[nodiscard]] LimiterSet limiters() const;
};

/// The occupancy model. It allocates nothing, so sweeps can call it freely.
/// An empty block or cluster cannot run.
Occupancy evaluate(const GpuLimits& limits, const Launch& launch);

/// The warps that the register file has room for, not capped at the SM's warp limit.
/// Absent for no registers.
std::optional<int> warpsThatRegistersAllow(const GpuLimits& limits, int registersPerThread);

/// The same for a device, as Stokhos's "resident warps per SM"; absent where occupancy is not modelled.
std::optional<int> residentWarpsPerSm(const Device& device, int registersPerThread);

/// The block sizes worth trying, ascending: whole warps, and a size that the kernel's bounds force.
std::vector<int> candidateBlockSizes(const GpuLimits& limits, const Launch& launch);

/// The registers that a block is checked against the per-block limit with.
std::int64_t checkedRegistersPerBlock(const GpuLimits& limits, const Occupancy& occupancy);

/// The most static shared memory that compiles, for the launch's kernel and on this architecture.
int mostStaticSharedBytes(const GpuLimits& limits, const Launch& launch);

/// The launch with the fewest tensor columns, if they are unknown.
Launch atItsBest(Launch launch);

/// The smallest carve-out that holds `bytes`.
int carveoutHolding(const GpuLimits& limits, std::int64_t bytes);

/// The bytes that the launch's carve-out preference asks for, before rounding.
int preferredCarveoutBytes(const GpuLimits& limits, const Launch& launch);

/// The largest percentage that selects a carve-out of that size; absent if none does.
std::optional<int> carveoutSelecting(const GpuLimits& limits, std::int64_t bytes);

/// The most blocks that a cluster can have, given the SMs it must fit into; 0 without clusters.
int largestCluster(const GpuLimits& limits, const Launch& launch);

} // namespace warpfit
