#pragma once

#include "warpfit/profile/profile_summary.hpp"

namespace warpfit {

/// One kernel in two profiles. It has no calls in one that lacks it.
struct TimeChange {
    std::string name;
    std::string shortName;
    CallTally before;
    CallTally after;
    std::optional<std::size_t> afterIndex; ///< Its place among the later summary's kernels.

    [[nodiscard]] std::int64_t growthNs() const { return after.totalNs - before.totalNs; }
};

struct ProfileDiff {
    CallTally before;
    CallTally after;
    std::size_t beforeGpus = 0;
    std::size_t afterGpus = 0;
    std::vector<TimeChange> kernels; ///< All of both, the largest change first.
    std::vector<std::string> notes;  ///< Why the totals may not be comparable.
};

ProfileDiff diffProfiles(const ProfileSummary& before, const ProfileSummary& after);

struct TimeVerdict {
    bool grew = false;
    std::vector<std::string> unchecked; ///< A gate passes only if this is empty.
};

/// `diff` is null unless both are profiles. One is not whole if some of its files were cut short or unreadable.
TimeVerdict judgeTime(const ProfileDiff* diff, bool oldIsWhole, bool newIsWhole, double tolerancePercent);

/// "15.9 ms → 9.4 ms (−41 %), in 231 → 231 launches"
std::string headline(const ProfileDiff& diff);
/// "−3.3 ms", "+12 µs (new)", "−1.2 ms (gone)".
std::string changeText(const TimeChange& change);

} // namespace warpfit
