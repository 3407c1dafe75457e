#pragma once

#include "warpfit/kernel/replay.hpp"
#include "warpfit/profile/profile_summary.hpp"
#include "warpfit/report/json_rows.hpp"

// The parts of replayReport() that other reports show too.
namespace warpfit {

/// A replay, with what its profile says of the kernel.
struct ReplayEntry {
    ReplayPointer replay;
    std::string shortName;
    std::optional<double> share; ///< The kernel's, of all kernel time.
    std::string launchText;
    std::optional<std::string> gpuName;
};

/// Most kernel time first.
std::vector<ReplayEntry> replayEntries(const ProfileSummary& summary);

/// How many kernels were replayed, and a line for each. Empty if none was chosen.
Prose replayOverview(std::span<const ReplayEntry> entries, const ProfileSummary& summary);

/// The headline, the lines to paste and the conclusions, under a title.
List replayAnswer(std::string title, const Replay& replay);

/// How to read replayTable().
inline constexpr std::string_view replayTableLegend =
    "A time is the median ± the interquartile range. A speedup is against the unchanged launch, timed in turns with "
    "the variant; ≈ marks one that is within the noise.";

/// replayJson(), with the words of replayAnswer().
JsonValue replayAnswerJson(const Replay& replay);
JsonValue replayEntryJson(const ReplayEntry& entry);

} // namespace warpfit
