#include "warpfit/workload/replay_order.hpp"

#include "warpfit/kernel/placed_replay.hpp"
#include "warpfit/kernel/replay_coverage.hpp"

#include <algorithm>

namespace warpfit {

std::vector<ReplayedLaunch> timedLaunchesByGain(const ProfileSummary& summary) {
    std::vector<ReplayedLaunch> launches = replayedLaunches(summary);
    std::erase_if(launches, [](const ReplayedLaunch& each) { return !wasReplayed(*each.launch->replay); });
    std::ranges::stable_sort(launches, std::greater(), [](const ReplayedLaunch& each) {
        return static_cast<double>(each.launch->tally.totalNs) *
               (1 - (1 / bestSpeedup(*each.launch->replay).value_or(1)));
    });
    return launches;
}

} // namespace warpfit
