#include "warpfit/occupancy/budget.hpp"

#include "warpfit/occupancy/search.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

namespace warpfit {
namespace {

std::string obstacleText(const Launch& bare, const Occupancy& best, int targetBlocks) {
    if (best.blocksPerSm == 0) {
        return "No budget helps: a block of this size or cluster cannot run.";
    }
    const bool carveoutBinds = best.limiters().has(Limiter::SharedMemory) && bare.carveoutPercent;
    return fmt::format("No budget reaches {}: with {} threads, {} is the most (limited by {}{}).",
                       formatCount(targetBlocks, "block"), bare.threads.toString(), best.blocksPerSm,
                       limiterNames(best.limiters()), carveoutBinds ? " at this carve-out" : "");
}

} // namespace

Budget budgetFor(const GpuLimits& limits, const Launch& launch, int targetBlocksPerSm) {
    if (targetBlocksPerSm < 1) {
        throw InputError("the target must be at least 1 block per SM");
    }
    Launch bare = launch;
    bare.registers = bare.staticSharedBytes = bare.dynamicSharedBytes = bare.sharedPerThreadBytes = 0;
    bare.barriers = 0;
    bare.tensorColumns =
        launch.tensorColumns && limits.tensorColumnsPerSm > 0 ? std::optional(fewestTensorColumns) : std::nullopt;

    Budget budget{.blocksPerSm = targetBlocksPerSm};
    const Occupancy best = evaluate(limits, bare);
    if (best.blocksPerSm < targetBlocksPerSm) {
        budget.obstacle = obstacleText(bare, best, targetBlocksPerSm);
        return budget;
    }
    const auto largest = [&](int Launch::* field, int most) {
        return largestWhere(0, most, [&](int value) {
            Launch trial = bare;
            trial.*field = value;
            return evaluate(limits, trial).blocksPerSm >= targetBlocksPerSm;
        });
    };
    budget.occupancy = static_cast<double>(targetBlocksPerSm * best.warpsPerBlock) / limits.maxWarpsPerSm;
    budget.registers = largest(&Launch::registers, limits.maxRegistersPerThread);
    budget.sharedBytes = largest(&Launch::dynamicSharedBytes, limits.maxSharedPerBlockBytes);
    budget.barriers = largest(&Launch::barriers, maxBarriersPerBlock);
    if (launch.tensorColumns) {
        budget.tensorColumns = largestWhere(0, limits.tensorColumnsPerSm, [&](int columns) {
            Launch trial = bare;
            trial.tensorColumns = columns;
            return evaluate(limits, trial).blocksPerSm >= targetBlocksPerSm;
        });
    }
    const std::int64_t left = budget.sharedBytes.value_or(0) - (launch.sharedBytes() - launch.dynamicSharedBytes);
    if (left >= 0) {
        budget.dynamicSharedBytes = static_cast<int>(left);
    }
    budget.launchBounds = fmt::format("__launch_bounds__({}, {})", launch.threads.count(), targetBlocksPerSm);
    return budget;
}

std::vector<std::string> describe(const Budget& budget) {
    if (!budget.obstacle.empty()) {
        return {budget.obstacle};
    }
    std::vector<std::string> lines{
        fmt::format("For {} occupancy, use at most:", formatPercent(budget.occupancy.value_or(0))),
        fmt::format("{} per thread", formatCount(budget.registers.value_or(0), "register")),
        fmt::format("{} of shared memory per block", formatCount(budget.sharedBytes.value_or(0), "byte"))};
    if (budget.dynamicSharedBytes && budget.dynamicSharedBytes != budget.sharedBytes) {
        lines.back() += fmt::format(" ({} of them dynamic)", formatCount(*budget.dynamicSharedBytes));
    }
    if (budget.barriers < maxBarriersPerBlock) {
        lines.push_back(formatCount(budget.barriers.value_or(0), "barrier"));
    }
    if (budget.tensorColumns) {
        lines.push_back(formatCount(*budget.tensorColumns, "column") + " of tensor memory");
    }
    return lines;
}

std::optional<Headroom> headroomOf(const GpuLimits& limits, const Launch& launch) {
    const int blocks = evaluate(limits, launch).mostBlocksPerSm();
    if (blocks == 0) {
        return std::nullopt;
    }
    const Budget budget = budgetFor(limits, launch, blocks);
    return Headroom{budget.registers.value_or(launch.registers),
                    budget.dynamicSharedBytes.value_or(launch.dynamicSharedBytes)};
}

std::string describe(const Headroom& headroom, const Launch& launch) {
    const int registers = headroom.registers - launch.registers;
    const int bytes = headroom.dynamicSharedBytes - launch.dynamicSharedBytes;
    const std::string moreRegisters = formatCount(registers, "more register");
    const std::string moreShared = formatExactBytes(bytes) + " more shared memory";
    if (registers > 0 && bytes > 0) {
        return fmt::format("Room for {} and {} at the same occupancy.", moreRegisters, moreShared);
    }
    if (registers > 0 || bytes > 0) {
        return fmt::format("Room for {} at the same occupancy, but for no more {}.",
                           registers > 0 ? moreRegisters : moreShared, registers > 0 ? "shared memory" : "registers");
    }
    return "No room for another register or byte of shared memory.";
}

BestBlockSizes bestBlockSizes(const GpuLimits& limits, const Launch& launch) {
    BestBlockSizes best;
    int mostWarps = 1;
    Launch trial = launch;
    for (const int threads : candidateBlockSizes(limits, launch)) {
        trial.threads = threads;
        const Occupancy occupancy = evaluate(limits, trial);
        if (occupancy.warpsPerSm() > mostWarps) {
            mostWarps = occupancy.warpsPerSm();
            best.threads.clear();
        }
        if (occupancy.warpsPerSm() == mostWarps) {
            best.threads.push_back(threads);
            best.occupancy = occupancy.fraction();
        }
    }
    return best;
}

std::string describe(const BestBlockSizes& best) {
    if (best.threads.empty()) {
        return "No block size can run with these resources.";
    }
    std::vector<std::string> sizes;
    sizes.reserve(best.threads.size());
    for (const int threads : best.threads) {
        sizes.push_back(std::to_string(threads));
    }
    return fmt::format("Most warps fit with {} threads ({}).", listInWords(sizes, "or"), formatPercent(best.occupancy));
}

} // namespace warpfit
