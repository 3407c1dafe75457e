#pragma once

#include "warpfit/profile/profile_diff.hpp"

namespace warpfit {

/// Gives a diff that has its kernels its `elapsed` and `obstacles`.
void compareElapsed(const ProfileSummary& before, const ProfileSummary& after, ProfileDiff& diff);

} // namespace warpfit
