#pragma once

#include "warpfit/profile/profile_diff.hpp"
#include "warpfit/report/report.hpp"

namespace warpfit {

/// Text and Markdown list the `top` kernels; JSON and CSV have all. A `grouping` takes the kernels' place, except in
/// JSON.
Report profileReport(const std::shared_ptr<const ProfileSummary>& summary, std::size_t top = usualTopKernels,
                     std::optional<Grouping> grouping = std::nullopt);

Report timeDiffReport(const std::shared_ptr<const ProfileDiff>& diff, std::size_t top = usualTopKernels);

/// A comparison of builds, led by the times of the profiles that they came with. Its own prose shows only if it
/// `matters`.
Report withTimes(const Report& builds, const std::shared_ptr<const ProfileDiff>& diff, std::size_t top, bool matters);

} // namespace warpfit
