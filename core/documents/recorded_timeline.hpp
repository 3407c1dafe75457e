#pragma once

#include "warpfit/profile/timeline/timeline.hpp"
#include "warpfit/support/json.hpp"

namespace warpfit {

struct Recording;

/// One line for each entry: what, process, start and duration, and on a GPU its number, size, kernel and
/// correlation. It refers to `recording`.
JsonList recordedTimelineList(const Recording& recording);

/// After its GPUs and kernels. Throws InputError.
void readRecordedTimeline(const JsonValue& entries, Recording& recording);

} // namespace warpfit
