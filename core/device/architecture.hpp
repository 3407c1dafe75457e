#pragma once

#include "warpfit/device/compute_capability.hpp"

#include <optional>
#include <span>
#include <string_view>

namespace warpfit {

// The same on every CUDA GPU so far.
inline constexpr int threadsPerWarp = 32;
inline constexpr int maxBarriersPerBlock = 16;

/// The limits and allocation rules that all GPUs of one compute capability share.
struct Architecture {
    ComputeCapability capability;
    std::optional<ComputeCapability> formerCapability; ///< What older Toolkits called it.
    std::string_view family;
    std::string_view sources; ///< Keys that docs/reference/catalog.md explains.

    int maxThreadsPerSm = 0;
    int maxBlocksPerSm = 0;
    int maxThreadsPerBlock = 1024;
    int maxBlockDimZ = 64;
    int maxGridDimX = 2147483647;
    int maxGridDimY = 65535;
    int maxGridDimZ = 65535;

    int registersPerSm = 65536;
    int maxRegistersPerBlock = 65536;
    int maxRegistersPerThread = 255;
    int registerAllocationUnit = 256;
    bool allocatesRegistersPerWarp = true; ///< Otherwise per block, which the model does not cover.
    int partitionsPerSm = 4;
    int registerCheckPartitions = 4; ///< The per-block check rounds a block's warps up to this.

    int sharedPerSmBytes = 0;
    int sharedPerBlockBytes = 49152;
    std::optional<int> sharedPerBlockOptInBytes;
    std::optional<int> sharedReservedPerBlockBytes;
    bool cubinsCountReservedShared = false;  ///< In a kernel's static size, unless that is 0.
    bool linkerPrintsReservedShared = false; ///< Likewise in `nvlink -v`, by CUDA 13.0's output.
    int sharedAllocationUnitBytes = 256;
    std::span<const int> carveoutSizesKib; ///< Ascending; empty where a percentage has no effect.

    std::optional<int> barriersPerSm; ///< Absent where barriers do not limit blocks.

    std::optional<int> maxPortableClusterBlocks;    ///< Absent without clusters.
    std::optional<int> maxNonPortableClusterBlocks; ///< Absent where no source gives it.
    std::optional<int> maxClusteredBlocksPerSm;

    std::optional<int> fp32LanesPerSm;
    /// Data transfers per reported memory clock; absent where drivers report an unreliable clock.
    std::optional<int> memoryTransfersPerClock = 2;
    bool hasShuffle = true;
    bool hasLdg = true;
    bool canLaunchCooperatively = true; ///< Where it can, the platform still decides.

    bool occupancyMeasured = false; ///< Whether the model was checked on such hardware.

    std::optional<int> tensorColumnsPerSm; ///< Absent without tensor memory.

    bool hasAsyncCopy = false; ///< From global to shared memory, past the registers.
    bool hasBulkCopy = false;  ///< The tensor memory accelerator, TMA.
    // What the tensor cores multiply.
    bool hasBf16 = false;
    bool hasFp8 = false;
    bool hasFp4 = false;

    bool isJetson = false; ///< No desktop or server GPU has this capability.
    /// Such as sm_90a: the only code that may declare over 48 KiB of static shared memory.
    bool hasExactTarget = false;
    bool hasAsyncProducts = false; ///< Its tensor cores read shared memory on their own: wgmma or tcgen05.
};

/// Oldest first.
std::span<const Architecture> architectures();

/// Null for a capability that the table lacks.
const Architecture* findArchitecture(ComputeCapability capability);

} // namespace warpfit
