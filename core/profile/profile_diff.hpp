#pragma once

#include "warpfit/profile/step_diff.hpp"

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

/// How long the same work took in two profiles, on the slowest GPU.
struct ElapsedChange {
    enum class Basis : std::uint8_t {
        Step,    ///< Both mark their steps.
        Run,     ///< From the first kernel to the last.
        Calls,   ///< The same, with the later run scaled to the earlier one's calls.
        Kernels, ///< They were run one by one, so only their own time is known.
    };

    Basis basis{};
    double beforeNs = 0;
    double afterNs = 0;
    // The later run's over the earlier one's, where steps are not marked.
    double workRatio = 1;            ///< Of calls.
    std::optional<double> busyRatio; ///< Of the time in which a kernel ran.
    double withCopiesRatio = 0; ///< The same with copies, which may come before the first kernel or after the last.
    double steadyRatio = 0;     ///< Of the time without start-up.
};

struct ProfileDiff {
    CallTally before;
    CallTally after;
    std::vector<TimeChange> kernels; ///< All of both, the largest change first.
    std::optional<ElapsedChange> elapsed;
    bool areAlike = false;              ///< In their GPUs, profiler and kernels.
    std::vector<std::string> obstacles; ///< Why their times cannot be compared, or only in part. Each is a clause.
    std::vector<std::string> notes;     ///< The same as sentences.
    std::vector<std::string> missing;   ///< What could not be read of either.
    std::optional<StepChange> steps;    ///< It leads, where there is one.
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
/// What the gate goes by, as "Kernels alone: 20 ms → 13.4 ms (−33 %)". Empty if it is not known, or is the steps' time.
std::string elapsedText(const ProfileDiff& diff);
/// "kernel time grew by more than 5 %", or the same of what else did.
std::string excessText(const ProfileDiff& diff, double tolerancePercent);
/// "−3.3 ms", "+12 µs (new)", "−1.2 ms (gone)".
std::string changeText(const TimeChange& change);

} // namespace warpfit
