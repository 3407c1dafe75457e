#include "warpfit/kernel/build_diff.hpp"

#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

namespace warpfit {
namespace {

constexpr std::array figureNames{"registers",   "static shared", "dynamic shared", "barriers", "stack",
                                 "spill bytes", "threads",       "launch bound",   "cluster"};
using Figures = std::array<std::optional<std::int64_t>, figureNames.size()>;

Figures figuresOf(const BuildView& build, std::size_t index) {
    const Kernel& kernel = build.kernels[index];
    return {kernel.registers,
            kernel.staticSharedBytes,
            kernel.dynamicSharedBytes,
            kernel.barriers,
            kernel.stackBytes,
            kernel.allSpillBytes(),
            build.fits[index].threads,
            kernel.launchBoundThreads,
            kernel.cluster ? std::optional(kernel.cluster->count()) : std::nullopt};
}

bool spillsMore(const Kernel& before, const Kernel& after) {
    if (before.spillStoreBytes && after.spillStoreBytes) {
        return after.allSpillBytes() > before.allSpillBytes();
    }
    return before.stackBytes && after.stackBytes && *after.stackBytes > *before.stackBytes;
}

KernelChange changeBetween(const BuildView& before, std::size_t oldIndex, const BuildView& after,
                           std::size_t newIndex) {
    KernelChange change{oldIndex, newIndex};
    const auto oldShare = before.fits[oldIndex].fraction();
    const auto newShare = after.fits[newIndex].fraction();
    if (oldShare && newShare && *oldShare != *newShare) {
        change.differences.push_back(
            fmt::format("occupancy {} → {}", formatPercent(*oldShare), formatPercent(*newShare)));
        change.losesOccupancy = *newShare < *oldShare;
    }
    const Figures oldFigures = figuresOf(before, oldIndex);
    const Figures newFigures = figuresOf(after, newIndex);
    for (std::size_t i = 0; i < figureNames.size(); ++i) {
        // A figure that one kind of file does not record is no change.
        const auto& [from, to] = std::tie(oldFigures.at(i), newFigures.at(i));
        if (from && to && *from != *to) {
            change.differences.push_back(fmt::format("{} {} → {}", figureNames.at(i), *from, *to));
        }
    }
    change.spillsMore = spillsMore(before.kernels[oldIndex], after.kernels[newIndex]);
    return change;
}

using Indexes = std::vector<std::size_t>;

/// One name can stand for several kernels, as in a Triton cache. Those that are equal pair up first.
void dropEqualPairs(const BuildView& before, Indexes& oldIndexes, const BuildView& after, Indexes& newIndexes) {
    const auto keyOf = [](const BuildView& build, std::size_t i) {
        return std::pair(figuresOf(build, i), build.fits[i].fraction());
    };
    std::multimap<std::pair<Figures, std::optional<double>>, std::size_t> unmatched;
    for (const std::size_t index : oldIndexes) {
        unmatched.emplace(keyOf(before, index), index);
    }
    std::erase_if(newIndexes, [&](std::size_t index) { return !unmatched.extract(keyOf(after, index)).empty(); });
    oldIndexes.clear();
    for (const auto& [key, index] : unmatched) {
        oldIndexes.push_back(index);
    }
    std::ranges::sort(newIndexes, {}, [&](std::size_t index) { return keyOf(after, index); });
}

} // namespace

std::vector<KernelChange> diffBuilds(const BuildView& before, const BuildView& after, bool forOneDevice) {
    // By name, since the symbol of a kernel in an anonymous namespace changes with its file.
    std::map<std::pair<std::string_view, std::optional<ComputeCapability>>, std::pair<Indexes, Indexes>> groups;
    const auto groupOf = [&](const Kernel& kernel) -> auto& {
        return groups[{kernel.name,
                       forOneDevice || !kernel.target ? std::nullopt : std::optional(kernel.target->capability)}];
    };
    for (std::size_t i = 0; i < before.kernels.size(); ++i) {
        groupOf(before.kernels[i]).first.push_back(i);
    }
    for (std::size_t i = 0; i < after.kernels.size(); ++i) {
        groupOf(after.kernels[i]).second.push_back(i);
    }
    std::vector<KernelChange> changes;
    for (auto& [key, group] : groups) {
        auto& [oldIndexes, newIndexes] = group;
        dropEqualPairs(before, oldIndexes, after, newIndexes);
        for (std::size_t i = 0; i < std::max(oldIndexes.size(), newIndexes.size()); ++i) {
            if (i >= newIndexes.size()) {
                changes.push_back({.before = oldIndexes[i]});
            } else if (i >= oldIndexes.size()) {
                changes.push_back({.after = newIndexes[i]});
            } else if (auto change = changeBetween(before, oldIndexes[i], after, newIndexes[i]);
                       !change.differences.empty()) {
                changes.push_back(std::move(change));
            }
        }
    }
    std::ranges::stable_partition(
        changes, [](const KernelChange& change) { return change.losesOccupancy || change.spillsMore; });
    return changes;
}

} // namespace warpfit
