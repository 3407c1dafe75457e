#include "warpfit/workload/replay_list.hpp"

namespace warpfit {

std::vector<ReplayedLaunch> replayedLaunches(const ProfileSummary& summary) {
    std::vector<ReplayedLaunch> launches;
    for (const KernelSummary& kernel : summary.kernels) {
        for (const LaunchSummary& launch : kernel.launches) {
            if (launch.replay) {
                launches.push_back({&kernel, &launch});
            }
        }
    }
    return launches;
}

std::vector<ReplayPointer> listReplays(const Workload& workload) {
    std::vector<ReplayPointer> replays;
    if (workload.profile) {
        const ProfileSummary summary = summarize(*workload.profile);
        for (const ReplayedLaunch& each : replayedLaunches(summary)) {
            replays.push_back(each.launch->replay);
        }
    }
    return replays;
}

const Replay* replayOn(const KernelRun* run, const Device& device) {
    return run != nullptr && isSameModel(run->gpu, device) ? run->replay.get() : nullptr;
}

} // namespace warpfit
