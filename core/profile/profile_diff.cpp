#include "warpfit/profile/profile_diff.hpp"

#include "warpfit/profile/profile_text.hpp"
#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace warpfit {
namespace {

std::string_view signOf(std::int64_t change) {
    return change < 0 ? "−" : "+";
}

bool ranOnLikeGpus(const ProfileSummary& before, const ProfileSummary& after) {
    return std::ranges::equal(before.gpus, after.gpus, isSameModel, &ProfiledGpu::device, &ProfiledGpu::device);
}

} // namespace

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
    const auto oldNs = static_cast<double>(diff->before.totalNs);
    verdict.grew = verdict.unchecked.empty() &&
                   (static_cast<double>(diff->after.totalNs) - oldNs) * 100 > oldNs * tolerancePercent;
    check("new", diff->after, newIsWhole);
    if (diff->afterGpus < diff->beforeGpus) {
        verdict.unchecked.emplace_back("time, as the new profile has fewer GPUs; a rank's file may be missing");
    }
    return verdict;
}

ProfileDiff diffProfiles(const ProfileSummary& before, const ProfileSummary& after) {
    ProfileDiff diff{before.tally, after.tally, before.gpus.size(), after.gpus.size()};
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
    if (!ranOnLikeGpus(before, after)) {
        diff.notes.emplace_back("The two did not run on the same kind and number of GPUs, as far as the files say.");
    }
    if (before.profiler != after.profiler) {
        diff.notes.emplace_back("They come from different profilers, which time and spell kernels differently.");
    }
    if (const auto [fewer, more] = std::minmax(before.tally.calls, after.tally.calls); fewer * 3 < more * 2) {
        diff.notes.emplace_back("The launch counts differ much: check that both cover the same number of steps.");
    }
    return diff;
}

std::string headline(const ProfileDiff& diff) {
    std::string change;
    if (const std::int64_t growthNs = diff.after.totalNs - diff.before.totalNs;
        diff.before.totalNs > 0 && diff.after.timedCalls > 0) {
        change =
            fmt::format(" ({}{})", signOf(growthNs),
                        shareText(static_cast<double>(std::abs(growthNs)) / static_cast<double>(diff.before.totalNs)));
    }
    return fmt::format("{} → {}{}, in {} → {}", timeText(diff.before), timeText(diff.after), change,
                       formatCount(diff.before.calls), launchesText(diff.after.calls));
}

std::string changeText(const TimeChange& change) {
    if (!change.before.timeNs() || !change.after.timeNs()) {
        return "-";
    }
    const std::string amount =
        fmt::format("{}{}", signOf(change.growthNs()), formatDuration(std::abs(change.growthNs())));
    if (change.before.calls == 0 || change.after.calls == 0) {
        return amount + (change.before.calls == 0 ? " (new)" : " (gone)");
    }
    return change.growthNs() == 0 ? "same" : amount;
}

} // namespace warpfit
