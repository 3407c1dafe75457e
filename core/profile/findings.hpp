#pragma once

#include "warpfit/profile/profile_summary.hpp"

namespace warpfit {

/// Adds the findings, most time first, and marks the kernels and launches that they concern.
void addFindings(ProfileSummary& summary);

/// The activity of all GPUs that have one, added up.
std::optional<Activity> totalActivity(std::span<const ProfiledGpu> gpus);

} // namespace warpfit
