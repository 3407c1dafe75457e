#pragma once

#include "warpfit/kernel/replay.hpp"
#include "warpfit/profile/profile_summary.hpp"
#include "warpfit/workload/workload.hpp"

// The launches that were chosen for replay, with those that could not be replayed. Most kernel time comes first.
namespace warpfit {

/// It points into the summary. The launch's `replay` is not null.
struct ReplayedLaunch {
    const KernelSummary* kernel = nullptr;
    const LaunchSummary* launch = nullptr;
};

std::vector<ReplayedLaunch> replayedLaunches(const ProfileSummary& summary);

/// Empty for a workload without a profile.
std::vector<ReplayPointer> listReplays(const Workload& workload);

/// The run's replay, if it ran on that model of GPU. Otherwise null, as it is for a null run.
const Replay* replayOn(const KernelRun* run, const Device& device);

} // namespace warpfit
