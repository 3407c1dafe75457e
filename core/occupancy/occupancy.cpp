#include "warpfit/occupancy/occupancy.hpp"

#include "warpfit/occupancy/limiter_table.hpp"
#include "warpfit/support/numbers.hpp"

#include <algorithm>
#include <bit>

namespace warpfit {
namespace {

using limiter_rules::unlimited;
using limiter_rules::warpsInRegisterFile;

int allocatedRegistersPerWarp(const GpuLimits& limits, int registersPerThread) {
    return roundUp(registersPerThread * threadsPerWarp, limits.registerAllocationUnit);
}

/// Unknown columns count as all of them. So does a request that the next power of two would not fit, as on 10.7.
int allocatedTensorColumns(const GpuLimits& limits, int columns) {
    if (columns == Launch::unknownColumns) {
        return std::max(limits.tensorColumnsPerSm, fewestTensorColumns);
    }
    if (columns == 0 || columns > limits.tensorColumnsPerSm) {
        return columns;
    }
    const auto powerOfTwo = std::bit_ceil(static_cast<unsigned>(std::max(columns, fewestTensorColumns)));
    return std::min(static_cast<int>(powerOfTwo), limits.tensorColumnsPerSm);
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
    result.warpsPerBlock = divideRoundingUp(
        static_cast<int>(std::clamp<std::int64_t>(launch.threads.count(), 1, unlimited / 2)), threadsPerWarp);
    result.registersPerWarp = allocatedRegistersPerWarp(limits, launch.registers);
    result.sharedPerBlockBytes = roundUp<std::int64_t>(launch.sharedBytes() + limits.sharedReservedPerBlockBytes,
                                                       limits.sharedAllocationUnitBytes);
    // A preference that is too small for one block is overruled.
    result.carveoutBytes = carveoutHolding(
        limits, std::max<std::int64_t>(preferredCarveoutBytes(limits, launch), result.sharedPerBlockBytes));
    result.tensorColumnsPerBlock = allocatedTensorColumns(limits, launch.tensorColumns.value_or(0));

    result.blockLimits = [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        return std::array{std::get<Index>(limiter_rules::table).rule(limits, launch, result)...};
    }(std::make_index_sequence<allLimiters.size()>());
    result.blocksPerSm = std::ranges::min(result.blockLimits);
    if (launch.tensorColumns == Launch::unknownColumns) {
        const Occupancy best = evaluate(limits, atItsBest(launch));
        result.possibleExtraBlocks = best.blocksPerSm - result.blocksPerSm;
        // Where the columns make no difference, they are not named as a cause.
        if (!result.isRange()) {
            result.blockLimits = best.blockLimits;
        }
    }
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

int mostStaticSharedBytes(const GpuLimits& limits, const Launch& launch) {
    return std::min(launch.staticSharedLimitBytes.value_or(unlimited),
                    limits.hasExactTarget ? limits.maxSharedPerBlockBytes : limits.sharedWithoutOptInBytes);
}

Launch atItsBest(Launch launch) {
    if (launch.tensorColumns == Launch::unknownColumns) {
        launch.tensorColumns = fewestTensorColumns;
    }
    return launch;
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

std::optional<int> carveoutSelecting(const GpuLimits& limits, std::int64_t bytes) {
    for (int percent = 100; percent >= 0; --percent) {
        if (carveoutHolding(limits, preferredCarveoutBytes(limits, {.carveoutPercent = percent})) == bytes) {
            return percent;
        }
    }
    return std::nullopt;
}

} // namespace warpfit
