#include "warpfit/occupancy/occupancy.hpp"

#include "warpfit/support/numbers.hpp"

#include <algorithm>

namespace warpfit {
namespace {

constexpr int unlimited = Occupancy::unlimited;

int allocatedRegistersPerWarp(const GpuLimits& limits, int registersPerThread) {
    return roundUp(registersPerThread * threadsPerWarp, limits.registerAllocationUnit);
}

/// A warp's registers all come from one partition, so each partition's remainder is lost.
int warpsInRegisterFile(const GpuLimits& limits, int registersPerWarp) {
    return limits.registersPerSm / (limits.partitionsPerSm * registersPerWarp) * limits.partitionsPerSm;
}

int warpLimit(const GpuLimits& limits, const Launch& launch, const Occupancy& result) {
    const Extent& threads = launch.threads;
    const bool fits = threads.count() <= limits.maxThreadsPerBlock && threads.x <= limits.maxBlockDims.x &&
                      threads.y <= limits.maxBlockDims.y && threads.z <= limits.maxBlockDims.z;
    const bool compiledFor = threads.count() <= launch.launchBoundThreads.value_or(unlimited) &&
                             (!launch.requiredThreads || threads.count() == *launch.requiredThreads);
    return fits && compiledFor ? limits.maxWarpsPerSm / result.warpsPerBlock : 0;
}

int registerLimit(const GpuLimits& limits, const Launch& launch, const Occupancy& result) {
    if (launch.registers == 0) {
        return unlimited;
    }
    if (launch.registers > limits.maxRegistersPerThread ||
        checkedRegistersPerBlock(limits, result) > limits.maxRegistersPerBlock) {
        return 0;
    }
    return warpsInRegisterFile(limits, result.registersPerWarp) / result.warpsPerBlock;
}

int sharedLimit(const GpuLimits& limits, const Occupancy& result) {
    if (result.sharedPerBlockBytes > limits.maxSharedPerBlockBytes + limits.sharedReservedPerBlockBytes) {
        return 0;
    }
    const auto blockBytes = static_cast<int>(result.sharedPerBlockBytes);
    return blockBytes == 0 ? unlimited : result.carveoutBytes / blockBytes;
}

int barrierLimit(const GpuLimits& limits, const Launch& launch) {
    return limits.barriersPerSm == 0 || launch.barriers == 0 ? unlimited : limits.barriersPerSm / launch.barriers;
}

int clusterLimit(const GpuLimits& limits, const Launch& launch) {
    if (!launch.cluster) {
        return unlimited;
    }
    return launch.cluster->count() > largestCluster(limits, launch) ? 0 : limits.maxClusteredBlocksPerSm;
}

} // namespace

std::optional<int> Occupancy::blockLimit(Limiter limiter) const {
    const int blocks = blockLimits.at(static_cast<std::size_t>(limiter));
    return blocks == unlimited ? std::nullopt : std::optional(blocks);
}

LimiterSet Occupancy::limiters() const {
    LimiterSet set;
    for (const Limiter limiter : allLimiters) {
        if (blockLimit(limiter) == blocksPerSm) {
            set.add(limiter);
        }
    }
    return set;
}

Occupancy evaluate(const GpuLimits& limits, const Launch& launch) {
    Occupancy result;
    result.maxWarpsPerSm = limits.maxWarpsPerSm;
    result.warpsPerBlock = divideRoundingUp(static_cast<int>(launch.threads.count()), threadsPerWarp);
    result.registersPerWarp = allocatedRegistersPerWarp(limits, launch.registers);
    result.sharedPerBlockBytes = roundUp<std::int64_t>(launch.sharedBytes() + limits.sharedReservedPerBlockBytes,
                                                       limits.sharedAllocationUnitBytes);
    // A preference that is too small for one block is overruled.
    result.carveoutBytes = carveoutHolding(
        limits, std::max<std::int64_t>(preferredCarveoutBytes(limits, launch), result.sharedPerBlockBytes));

    result.blockLimits = {warpLimit(limits, launch, result),     limits.maxBlocksPerSm,
                          registerLimit(limits, launch, result), sharedLimit(limits, result),
                          barrierLimit(limits, launch),          clusterLimit(limits, launch)};
    result.blocksPerSm = std::ranges::min(result.blockLimits);
    return result;
}

std::optional<int> warpsThatRegistersAllow(const GpuLimits& limits, int registersPerThread) {
    if (registersPerThread <= 0) {
        return std::nullopt;
    }
    if (registersPerThread > limits.maxRegistersPerThread) {
        return 0;
    }
    return warpsInRegisterFile(limits, allocatedRegistersPerWarp(limits, registersPerThread));
}

std::optional<int> residentWarpsPerSm(const Device& device, int registersPerThread) {
    const auto limits = limitsOf(device);
    return limits ? warpsThatRegistersAllow(*limits, registersPerThread) : std::nullopt;
}

std::vector<int> candidateBlockSizes(const GpuLimits& limits, const Launch& launch) {
    const int most = std::min(limits.maxThreadsPerBlock, launch.launchBoundThreads.value_or(unlimited));
    if (launch.requiredThreads || most < threadsPerWarp) {
        return {launch.requiredThreads.value_or(most)};
    }
    std::vector<int> sizes;
    for (int threads = threadsPerWarp; threads <= most; threads += threadsPerWarp) {
        sizes.push_back(threads);
    }
    return sizes;
}

std::int64_t checkedRegistersPerBlock(const GpuLimits& limits, const Occupancy& occupancy) {
    return std::int64_t{occupancy.registersPerWarp} * roundUp(occupancy.warpsPerBlock, limits.registerCheckPartitions);
}

int carveoutHolding(const GpuLimits& limits, std::int64_t bytes) {
    if (bytes < limits.sharedPerSmBytes) {
        for (const int sizeKib : limits.carveoutSizesKib) {
            if (sizeKib * kibibyte >= bytes) {
                return std::min(static_cast<int>(sizeKib * kibibyte), limits.sharedPerSmBytes);
            }
        }
    }
    return limits.sharedPerSmBytes;
}

int preferredCarveoutBytes(const GpuLimits& limits, const Launch& launch) {
    return launch.carveoutPercent.value_or(100) * limits.sharedPerSmBytes / 100;
}

int largestCluster(const GpuLimits& limits, const Launch& launch) {
    const auto groups = limits.smGroupsFor(launch);
    const int mostSms =
        groups.empty() ? limits.multiprocessorsFor(launch).value_or(unlimited) : std::ranges::max(groups);
    return std::min(limits.maxClusterBlocks, mostSms);
}

} // namespace warpfit
