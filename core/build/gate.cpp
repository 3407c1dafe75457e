#include "warpfit/build/gate.hpp"

#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

namespace warpfit {
namespace {

std::string_view occupancyObstacle(const Kernel& before, const KernelFit& oldFit, const Kernel& after,
                                   const KernelFit& newFit) {
    if (!oldFit.occupancy || !newFit.occupancy) {
        return "the architecture is unknown or not modelled; name a modelled --device";
    }
    if (oldFit.cannotLaunch() && newFit.cannotLaunch()) {
        return "the launch runs in neither build; check --threads and --dynamic-shared";
    }
    if (dynamicSharedBytesOf(before, oldFit.run.get()) > 0 && !dynamicSharedBytesOf(after, newFit.run.get())) {
        return "only the old build records dynamic shared memory";
    }
    if (!before.hasRegisterCount || !after.hasRegisterCount) {
        return "an error message gives no register count";
    }
    // A lower best case is a regression already.
    if (newFit.fraction() < oldFit.highestFraction() && newFit.highestFraction() >= oldFit.highestFraction()) {
        return unknownColumnsObstacle;
    }
    return {};
}

std::string_view spillsObstacle(const Kernel& before, const KernelFit& /*oldFit*/, const Kernel& after,
                                const KernelFit& /*newFit*/) {
    const bool hasFigures =
        (before.spillStoreBytes && after.spillStoreBytes) || (before.stackBytes && after.stackBytes);
    return hasFigures ? "" : "the builds do not both record spill bytes or a stack size";
}

constexpr auto table = std::to_array<BuildCheck>({
    {"occupancy", &KernelChange::losesOccupancy, occupancyObstacle},
    {"spills", &KernelChange::spillsMore, spillsObstacle},
});

struct FittedKernel {
    const Kernel& kernel;
    const KernelFit& fit;
};

/// Where one build says the block size, that counts for both. Where neither does, it may be any.
bool mayLoseAtRealBlockSize(const FittedKernel& before, const FittedKernel& after, const LaunchChoice& choice,
                            BlockSizeTrials& trials) {
    const bool isOldAssumed = isBlockSizeAssumed(before.fit, choice);
    const bool isNewAssumed = isBlockSizeAssumed(after.fit, choice);
    if ((!isOldAssumed && !isNewAssumed) ||
        launchOf(before.kernel, choice, before.fit.run.get()) == launchOf(after.kernel, choice, after.fit.run.get())) {
        return false;
    }
    const std::vector<double> olds = trials.occupanciesOf(before.kernel, before.fit, choice);
    const std::vector<double> news = trials.occupanciesOf(after.kernel, after.fit, choice);
    const int knownWarps = divideRoundingUp((isOldAssumed ? after : before).fit.threads, threadsPerWarp);
    for (std::size_t i = 0; i < std::min(olds.size(), news.size()); ++i) {
        if (news[i] < olds[i] && ((isOldAssumed && isNewAssumed) || std::cmp_equal(i + 1, knownWarps))) {
            return true;
        }
    }
    return false;
}

/// The files of `build` that gave less than in `other`, where that has kernels of theirs which `build` lacks.
void addLostMembers(const Build& build, const Build& other, const std::set<std::string_view>& unpairedMembers,
                    std::vector<std::string>& parts) {
    std::map<std::string_view, std::int64_t> otherCounts;
    for (const auto& [file, passedOver] : other.passedOver) {
        otherCounts[other.memberName(file)] = passedOver.count;
    }
    for (const auto& [file, passedOver] : build.passedOver) {
        const std::string_view member = build.memberName(file);
        const std::string archivePrefix = fmt::format("{}(", member);
        const auto inside = unpairedMembers.lower_bound(archivePrefix);
        const bool hadKernels =
            unpairedMembers.contains(member) || (inside != unpairedMembers.end() && inside->starts_with(archivePrefix));
        if (hadKernels && passedOver.count > otherCounts[member]) {
            parts.push_back(fmt::format("{}: {}", file, passedOver.reason));
        }
    }
}

} // namespace

std::span<const BuildCheck> buildChecks() {
    return table;
}

std::vector<std::string> uncheckedParts(const FittedBuild& before, const FittedBuild& after, const LaunchChoice& choice,
                                        std::span<const BuildCheck> checks) {
    const Build& olds = *before.build;
    const Build& news = *after.build;
    std::set<std::string_view> removedFrom;
    std::set<std::string_view> addedTo;
    ObstacleTally obstacles;
    BlockSizeTrials trials;
    bool hasPair = false;
    forEachPair(before.view(), after.view(), after.isForOneDevice, [&](const KernelChange& pair) {
        if (pair.before && pair.after) {
            hasPair = true;
            const Kernel& kernel = news.kernels[*pair.after];
            for (const BuildCheck& check : checks) {
                const FittedKernel older{olds.kernels[*pair.before], before.fits[*pair.before]};
                const FittedKernel newer{kernel, after.fits[*pair.after]};
                std::string_view obstacle = check.obstacle(older.kernel, older.fit, newer.kernel, newer.fit);
                if (obstacle.empty() && check.regressed == &KernelChange::losesOccupancy && !pair.losesOccupancy &&
                    mayLoseAtRealBlockSize(older, newer, choice, trials)) {
                    obstacle = unknownBlockSizeObstacle;
                }
                obstacles.add(check.key, obstacle, kernel);
            }
        } else if (pair.before) {
            removedFrom.insert(olds.memberName(olds.kernels[*pair.before].file));
        } else if (pair.after) {
            addedTo.insert(news.memberName(news.kernels[*pair.after].file));
        }
    });

    std::vector<std::string> parts;
    for (const auto* messages : {&olds.errors, &olds.gaps, &news.errors, &news.gaps}) {
        parts.insert(parts.end(), messages->begin(), messages->end());
    }
    addLostMembers(olds, news, addedTo, parts);
    addLostMembers(news, olds, removedFrom, parts);
    dropRepeatedParts(parts);
    obstacles.appendTo(parts);
    if (!hasPair) {
        parts.emplace_back("everything, because no kernel is in both builds");
    }
    return parts;
}

void ObstacleTally::add(std::string_view check, std::string_view obstacle, const Kernel& kernel) {
    if (!obstacle.empty()) {
        ++m_kernels.try_emplace({check, obstacle}, 0, kernel.name).first->second.first;
    }
}

void ObstacleTally::appendTo(std::vector<std::string>& parts) const {
    for (const auto& [cause, kernels] : m_kernels) {
        parts.push_back(fmt::format("{} of {}, such as {}: {}", cause.first, formatCount(kernels.first, "kernel"),
                                    inQuotes(kernels.second), cause.second));
    }
}

void dropRepeatedParts(std::vector<std::string>& parts) {
    std::set<std::string> seen;
    std::erase_if(parts, [&seen](const std::string& part) { return !seen.insert(part).second; });
}

} // namespace warpfit
