#include "warpfit/replay/variant_plan.hpp"

#include "warpfit/occupancy/sweep.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace warpfit {
namespace {

constexpr std::size_t mostCapsEachWay = 4;
constexpr std::array usualBlockSizes{32, 64, 128, 256, 512, 1024};
constexpr std::uint32_t mostGridRows = 65535;

std::array<std::uint32_t, 3> sizesOf(const Extent& extent) {
    return {static_cast<std::uint32_t>(extent.x), static_cast<std::uint32_t>(extent.y),
            static_cast<std::uint32_t>(extent.z)};
}

int blocksWith(const GpuLimits& limits, Launch launch, int registers) {
    launch.registers = registers;
    return evaluate(limits, launch).blocksPerSm;
}

/// Those of one kind that gained something with the same output, the fastest first.
std::vector<VariantChange> gainsOfKind(const Replay& replay, bool (*isOfKind)(const VariantChange&)) {
    constexpr double leastSpeedup = 1.01;
    std::multimap<double, VariantChange, std::greater<>> bySpeedup;
    for (const TimedVariant& variant : replay.variants) {
        if (isOfKind(variant.change) && variant.output == VariantOutput::Same && variant.timing &&
            variant.timing->speedup() >= leastSpeedup) {
            bySpeedup.emplace(variant.timing->speedup(), variant.change);
        }
    }
    std::vector<VariantChange> changes;
    std::ranges::transform(bySpeedup, std::back_inserter(changes), [](const auto& each) { return each.second; });
    return changes;
}

std::vector<int> carveoutsToTry(const GpuLimits& limits, const Launch& launch) {
    std::vector<int> percents;
    std::set<int> sizesBytes;
    if (launch.carveoutPercent) {
        sizesBytes.insert(evaluate(limits, launch).carveoutBytes);
    }
    // Without shared memory of its own, a kernel can only lose L1.
    for (const int percent : launch.sharedBytes() > 0 ? std::vector{100, 50, 25, 0} : std::vector{100, 0}) {
        Launch other = launch;
        other.carveoutPercent = percent;
        if (limits.carveoutSizesKib.size() > 1 && sizesBytes.insert(evaluate(limits, other).carveoutBytes).second) {
            percents.push_back(percent);
        }
    }
    return percents;
}

std::vector<VariantChange> combinationsToTry(const Replay& replay) {
    const auto byThreads =
        gainsOfKind(replay, [](const auto& change) { return change.kind() == VariantKind::Threads; });
    const auto byCarveout =
        gainsOfKind(replay, [](const auto& change) { return change.kind() == VariantKind::Carveout; });
    auto byRegisters = gainsOfKind(replay, [](const VariantChange& change) {
        return change.registerCap && change == VariantChange{.registerCap = change.registerCap, .code = change.code};
    });
    // The best cap depends on the block size.
    byRegisters.resize(std::min<std::size_t>(byRegisters.size(), 2));
    byRegisters.emplace_back();
    std::vector<VariantChange> changes;
    const auto add = [&](const VariantChange& change) {
        if (replay.find(change) == nullptr && change.kind() == VariantKind::Combined) {
            changes.push_back(change);
        }
    };
    for (VariantChange change : byRegisters) {
        if (!byThreads.empty()) {
            change.threads = byThreads.front().threads;
            add(change);
        }
        if (!byCarveout.empty()) {
            change.carveoutPercent = byCarveout.front().carveoutPercent;
            add(change);
        }
    }
    return changes;
}

} // namespace

Launch launchOfSizes(const Kernel& kernel, const CapturedStep& step, const LaunchSizes& sizes) {
    return {.threads = extentOf(sizes.threads),
            .registers = kernel.registers,
            .staticSharedBytes = kernel.staticSharedBytes,
            .dynamicSharedBytes = sizes.dynamicSharedBytes,
            .barriers = kernel.barriers.value_or(1),
            .carveoutPercent = sizes.carveoutPercent >= 0 ? std::optional(sizes.carveoutPercent) : std::nullopt,
            .cluster = step.cluster[0] > 0 ? std::optional(extentOf(step.cluster)) : kernel.cluster,
            .grid = extentOf(sizes.grid),
            .launchBoundThreads = kernel.launchBoundThreads,
            .requiredThreads = kernel.requiredThreads ? std::optional(static_cast<int>(kernel.requiredThreads->count()))
                                                      : std::nullopt};
}

LaunchSizes changedSizes(LaunchSizes sizes, const VariantChange& change) {
    if (const auto& block = change.threads) {
        const std::int64_t threadsBefore = extentOf(sizes.threads).count();
        const Extent grid = followingGrid(extentOf(sizes.grid), extentOf(sizes.threads), *block);
        if (grid.x > INT32_MAX || std::max(grid.y, grid.z) > mostGridRows) {
            throw InputError("its grid would be too large");
        }
        sizes.grid = sizesOf(grid);
        sizes.threads = sizesOf(*block);
        if (block->count() > threadsBefore && sizes.dynamicSharedBytes % threadsBefore == 0) {
            sizes.dynamicSharedBytes = static_cast<int>(sizes.dynamicSharedBytes / threadsBefore * block->count());
        }
    }
    sizes.dynamicSharedBytes = change.dynamicSharedBytes.value_or(sizes.dynamicSharedBytes);
    sizes.carveoutPercent = change.carveoutPercent.value_or(sizes.carveoutPercent);
    return sizes;
}

std::optional<int> registersForBlocks(const GpuLimits& limits, Launch launch, int blocksPerSm) {
    for (int registers = launch.registers; registers <= limits.maxRegistersPerThread; ++registers) {
        if (const int blocks = blocksWith(limits, launch, registers); blocks <= blocksPerSm) {
            return blocks > 0 ? std::optional(registers) : std::nullopt;
        }
    }
    return std::nullopt;
}

std::vector<int> fewerBlocksToTry(const GpuLimits& limits, const Launch& launch) {
    const auto reached = static_cast<int>(std::min<std::int64_t>(
        evaluate(limits, launch).blocksPerSm,
        divideRoundingUp<std::int64_t>(launch.grid.value_or(Extent()).count(), limits.multiprocessors.value_or(1))));
    std::set<int, std::greater<>> counts;
    for (const int eighths : {6, 4, 3, 2, 1}) {
        if (const auto registers = registersForBlocks(limits, launch, std::max(1, reached * eighths / 8))) {
            counts.insert(blocksWith(limits, launch, *registers));
        }
    }
    std::erase_if(counts, [reached](int count) { return count >= reached; });
    return {counts.begin(), counts.end()};
}

std::string whyNoFewerBlocks(const GpuLimits& limits, const Launch& launch) {
    const std::int64_t blocks = launch.grid.value_or(Extent()).count();
    if (evaluate(limits, launch).blocksPerSm == 1) {
        return "As the program ran it, an SM held only one block, so fewer could not be tried.";
    }
    if (blocks <= limits.multiprocessors.value_or(1)) {
        return fmt::format("Its grid has {} for {} SMs, so room for more on an SM cannot help it.",
                           formatCount(blocks, "block"), limits.multiprocessors.value_or(1));
    }
    return "Its blocks are so small that no register count would make fewer of them fit.";
}

std::vector<int> registerCapsToTry(const GpuLimits& limits, const Launch& launch) {
    std::vector<int> lower;
    std::vector<int> higher;
    for (int cap = 1; cap <= limits.maxRegistersPerThread; ++cap) {
        const int blocks = blocksWith(limits, launch, cap);
        const bool isLast = cap == limits.maxRegistersPerThread || blocksWith(limits, launch, cap + 1) < blocks;
        if (blocks > 0 && isLast) {
            (cap < launch.registers ? lower : higher).push_back(cap);
        }
    }
    lower.erase(lower.begin(), lower.end() - static_cast<std::ptrdiff_t>(std::min(lower.size(), mostCapsEachWay)));
    // The highest stays, since that lets the compiler take all that it wants.
    if (higher.size() > mostCapsEachWay + 1) {
        higher.erase(higher.begin() + mostCapsEachWay, higher.end() - 1);
    }
    lower.insert(lower.end(), higher.begin(), higher.end());
    return lower;
}

std::vector<Extent> blocksToTry(const GpuLimits& limits, const Launch& launch, bool isLarger) {
    std::vector<Extent> blocks;
    if (launch.requiredThreads || launch.cluster) {
        return blocks;
    }
    for (const int threads : usualBlockSizes) {
        Launch other = launch;
        other.grid.reset();
        other.threads = resizedBlock(launch.threads, threads).value_or(launch.threads);
        // One warp is bound by the rate at which blocks start.
        const bool isHopeless = threads == usualBlockSizes.front() && launch.threads.count() > usualBlockSizes[2];
        if (other.threads != launch.threads && (threads > launch.threads.count()) == isLarger && !isHopeless &&
            evaluate(limits, other).blocksPerSm > 0) {
            blocks.insert(isLarger ? blocks.end() : blocks.begin(), other.threads);
        }
    }
    return blocks;
}

void tryUsualVariants(const Replay& replay, const GpuLimits& limits, const Launch& launch,
                      const std::vector<VariantChange>& capped, const TryVariant& tryOut) {
    // Where one of these fails, those beyond it would, and each failure takes a new process.
    const auto tryInTurn = [&tryOut](const auto& values, auto member) {
        bool goesOn = true;
        for (const auto& value : values) {
            VariantChange change;
            change.*member = value;
            goesOn = goesOn && tryOut(change, /*isCareful=*/false);
        }
    };
    tryInTurn(fewerBlocksToTry(limits, launch), &VariantChange::blocksPerSm);
    for (const VariantChange& change : capped) {
        tryOut(change, /*isCareful=*/false);
    }
    if (replay.origin == KernelOrigin::Cuda) {
        tryInTurn(carveoutsToTry(limits, launch), &VariantChange::carveoutPercent);
        tryInTurn(blocksToTry(limits, launch, /*isLarger=*/false), &VariantChange::threads);
        tryInTurn(blocksToTry(limits, launch, /*isLarger=*/true), &VariantChange::threads);
    }
    for (const VariantChange& change : combinationsToTry(replay)) {
        tryOut(change, /*isCareful=*/false);
    }
    // The fastest of many is often a lucky one, so it has to win again.
    std::set<std::size_t> confirmed;
    for (auto best = replay.best(); best && confirmed.insert(*best).second; best = replay.best()) {
        tryOut(VariantChange(replay.variants[*best].change), /*isCareful=*/true);
    }
}

} // namespace warpfit
