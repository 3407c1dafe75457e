#pragma once

#include "warpfit/workload/replay_list.hpp"

namespace warpfit {

/// The launches that have times. First come those whose fastest variant would save the program most, then the others by
/// their time.
std::vector<ReplayedLaunch> timedLaunchesByGain(const ProfileSummary& summary);

} // namespace warpfit
