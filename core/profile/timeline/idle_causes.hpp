#pragma once

#include "warpfit/profile/timeline/step_bounds.hpp"

namespace warpfit {

struct ExplainedIdle {
    std::vector<StepIdle> idle;
    std::vector<std::int64_t> launchIdleNs; ///< For each event, the gap before it that is for slow launching.
    std::int64_t leftOutNs = 0;             ///< For start-up and the profiler's own pauses.
    std::int64_t warmUpPausesNs = 0;        ///< The profiler's own, in the steps of warm-up.
};

/// Shares out each gap within the steps among its causes. `isFromStart` says that the events include the program's
/// first, where each kernel's first launch has to load it.
ExplainedIdle explainIdle(std::span<const Launched> events, const HostSide& host, const StepBounds& steps,
                          bool isFromStart);

} // namespace warpfit
