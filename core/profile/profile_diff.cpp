#include "warpfit/profile/profile_diff.hpp"

#include "warpfit/profile/elapsed_time.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

namespace warpfit {

TimeVerdict judgeTime(const ProfileDiff* diff, bool oldIsWhole, bool newIsWhole, double tolerancePercent) {
    if (diff == nullptr) {
        return {false, {"time, which needs two profiles"}};
    }
    TimeVerdict verdict;
    const auto check = [&verdict](std::string_view which, const CallTally& tally, bool isWhole) {
        if (tally.calls == 0) {
            verdict.unchecked.push_back(fmt::format("time, as the {} profile has no launches", which));
        } else if (tally.timedCalls < tally.calls) {
            verdict.unchecked.push_back(fmt::format("time, which the {} profile lacks for {}", which,
                                                    launchesText(tally.calls - tally.timedCalls)));
        } else if (!isWhole) {
            verdict.unchecked.push_back(fmt::format("time, as part of the {} profile is missing", which));
        }
    };
    check("old", diff->before, oldIsWhole);
    // Growth over a part of the old time proves nothing.
    const bool isOldSound = verdict.unchecked.empty();
    check("new", diff->after, newIsWhole);
    for (const std::string& obstacle : diff->obstacles) {
        verdict.unchecked.push_back("time, as " + obstacle);
    }
    if (!diff->elapsed || !diff->areAlike || !isOldSound) {
        return verdict;
    }
    const ElapsedChange& elapsed = *diff->elapsed;
    const auto isSlowerFor = [&](double work) {
        const auto exceeds = [=](double ratio) { return (ratio - 1) * 100 > tolerancePercent; };
        const double ratio = elapsed.afterNs / elapsed.beforeNs / work;
        // Without marks, a server's or a timer's pace can hide slower kernels. They pass only if the run got shorter.
        const double busyRatio = std::max(elapsed.busyRatio.value_or(0), elapsed.withCopiesRatio) / work;
        return exceeds(ratio) || exceeds(elapsed.steadyRatio / work) || (exceeds(busyRatio) && !exceeds(1 / ratio));
    };
    const bool grewInAll = isSlowerFor(1);
    // More calls may be more steps, or the same work in smaller pieces. A verdict must hold either way.
    if (elapsed.basis != ElapsedChange::Basis::Calls && grewInAll != isSlowerFor(elapsed.workRatio)) {
        verdict.unchecked.push_back(
            fmt::format("time, as the new profile has {} times the calls, and the two do not both "
                        "mark their steps; profile the same work in both",
                        formatDecimal(elapsed.workRatio, 2)));
    } else {
        verdict.grew = grewInAll;
    }
    return verdict;
}

ProfileDiff diffProfiles(const ProfileSummary& before, const ProfileSummary& after) {
    ProfileDiff diff{before.tally, after.tally};
    std::unordered_map<std::string_view, std::size_t> placesByName;
    for (const KernelSummary& kernel : after.kernels) {
        const std::size_t place = placesByName[kernel.name] = diff.kernels.size();
        diff.kernels.push_back({.name = kernel.name, .after = kernel.tally, .afterIndex = place});
    }
    for (const KernelSummary& kernel : before.kernels) {
        if (const auto found = placesByName.find(kernel.name); found != placesByName.end()) {
            diff.kernels[found->second].before = kernel.tally;
        } else {
            diff.kernels.push_back({.name = kernel.name, .before = kernel.tally});
        }
    }
    std::vector<std::string_view> names(diff.kernels.size());
    std::ranges::transform(diff.kernels, names.begin(), &TimeChange::name);
    std::vector<std::string> shortNames = shortKernelNames(names);
    for (std::size_t i = 0; i < names.size(); ++i) {
        diff.kernels[i].shortName = std::move(shortNames[i]);
    }
    std::ranges::stable_sort(diff.kernels, std::greater(),
                             [](const TimeChange& change) { return std::abs(change.growthNs()); });
    compareElapsed(before, after, diff);
    diff.steps = diffSteps(before, after);
    for (const std::string& obstacle : diff.obstacles) {
        diff.notes.push_back(capitalized(obstacle) + '.');
    }
    if (diff.elapsed && diff.elapsed->basis != ElapsedChange::Basis::Calls && diff.elapsed->workRatio != 1) {
        diff.notes.emplace_back("The launch counts differ: check that both cover the same number of steps.");
    }
    diff.missing = before.missing;
    diff.missing.insert(diff.missing.end(), after.missing.begin(), after.missing.end());
    return diff;
}

std::string headline(const ProfileDiff& diff) {
    const std::string change =
        diff.before.totalNs > 0 && diff.after.timedCalls > 0
            ? " (" + growthText(static_cast<double>(diff.before.totalNs), static_cast<double>(diff.after.totalNs)) + ')'
            : "";
    return fmt::format("{} → {}{}, in {} → {}", timeText(diff.before), timeText(diff.after), change,
                       formatCount(diff.before.calls), launchesText(diff.after.calls));
}

std::string elapsedText(const ProfileDiff& diff) {
    constexpr std::array subjects{"A step, with warm-up and on the slowest GPU", "From the first kernel to the last",
                                  "The same number of calls", "Kernels alone"};
    if (!diff.elapsed) {
        return {};
    }
    const ElapsedChange& elapsed = *diff.elapsed;
    const auto agrees = [](double ns, std::int64_t stepNs) {
        return std::abs(ns - static_cast<double>(stepNs)) <= ns / 200;
    };
    if (diff.steps && agrees(elapsed.beforeNs, diff.steps->beforeNs) && agrees(elapsed.afterNs, diff.steps->afterNs)) {
        return {};
    }
    return fmt::format("{}: {} → {} ({}){}", subjects.at(static_cast<std::size_t>(elapsed.basis)),
                       formatDuration(std::llround(elapsed.beforeNs)), formatDuration(std::llround(elapsed.afterNs)),
                       growthText(elapsed.beforeNs, elapsed.afterNs),
                       elapsed.busyRatio ? "; busy time " + growthText(1, *elapsed.busyRatio) : "");
}

std::string excessText(const ProfileDiff& diff, double tolerancePercent) {
    const ElapsedChange elapsed = diff.elapsed.value_or(ElapsedChange());
    const bool isInKernels =
        elapsed.basis == ElapsedChange::Basis::Kernels || elapsed.busyRatio > 1 + (tolerancePercent / 100);
    const std::string_view whole = elapsed.basis == ElapsedChange::Basis::Step ? "the time of a step" : "elapsed time";
    return fmt::format("{} grew by more than {} %", isInKernels ? "kernel time" : whole, tolerancePercent);
}

std::string changeText(const TimeChange& change) {
    if (!change.before.timeNs() || !change.after.timeNs()) {
        return "-";
    }
    const std::string amount = signedDurationText(change.growthNs());
    if (change.before.calls == 0 || change.after.calls == 0) {
        return amount + (change.before.calls == 0 ? " (new)" : " (gone)");
    }
    return change.growthNs() == 0 ? "same" : amount;
}

} // namespace warpfit
