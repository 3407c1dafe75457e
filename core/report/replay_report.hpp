#pragma once

#include "warpfit/kernel/replay.hpp"
#include "warpfit/profile/profile_summary.hpp"
#include "warpfit/report/report.hpp"

namespace warpfit {

/// What was measured of a profile's kernels. CSV has a row for each variant. It keeps no reference to the summary.
Report replayReport(const ProfileSummary& summary);

/// The same of one kernel, whose `run` has a replay.
Report replayReport(const std::string& shortName, const KernelRun& run);

/// A row for each variant, in the replay's order.
Table replayTable(const Replay& replay);

} // namespace warpfit
