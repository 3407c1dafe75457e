#pragma once

#include "warpfit/profile/profile_summary.hpp"

namespace warpfit {

/// A part of a step, or an operator, in two profiles.
struct PartChange {
    std::string key; ///< partKey(), or an operator's name.
    std::string label;
    std::int64_t beforeNs = 0;
    std::int64_t afterNs = 0;

    [[nodiscard]] std::int64_t growthNs() const { return afterNs - beforeNs; }
};

/// Lists come with the largest change first.
struct StepChange {
    std::int64_t beforeNs = 0;
    std::int64_t afterNs = 0;
    StepSource source = StepSource::Marked; ///< The weaker of the two.
    std::int64_t beforeCount = 0;
    std::int64_t afterCount = 0;
    std::vector<PartChange> parts; ///< Their changes add up to that of the step.
    std::vector<PartChange> operators;
};

/// Absent unless both have steps, and those are the same unit of work as far as can be told.
std::optional<StepChange> diffSteps(const ProfileSummary& before, const ProfileSummary& after);

/// "A step: 20 ms → 13.4 ms (−33 %)"
std::string headline(const StepChange& change);
/// A sentence on which parts and operators explain it.
std::string explanation(const StepChange& change);
/// "−3.3 ms", "+12 µs" or "same".
std::string changeText(const PartChange& change);

} // namespace warpfit
