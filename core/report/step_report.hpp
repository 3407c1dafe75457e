#pragma once

#include "warpfit/profile/step_diff.hpp"
#include "warpfit/report/report.hpp"
#include "warpfit/support/json.hpp"

// The parts of a profile's report that are about its steps.
namespace warpfit {

/// Where its time goes, and how the steps were found. Empty without steps.
Prose stepProse(const ProfileSummary& summary);
/// Null without steps.
JsonValue stepsJson(const ProfileSummary& summary);

/// The `top` groups, or how to record a profile that has such groups.
Prose groupProse(const ProfileSummary& summary, Grouping grouping, std::size_t top);
Rows groupRecords(const ProfileSummary& summary, Grouping grouping);
/// Of all groupings. It refers to the summary, as does groupRecords().
JsonList groupList(const ProfileSummary& summary);

Prose stepChangeProse(const StepChange& change);
JsonValue partChangesJson(std::span<const PartChange> changes);

} // namespace warpfit
