#pragma once

#include "warpfit/profile/timeline/step_bounds.hpp"

namespace warpfit {

/// Gives a profile its `work` and `kernelNames`.
void addWork(std::span<const Launched> events, std::span<const std::int64_t> launchIdleNs, const HostSide& host,
             const StepBounds& steps, NamedKernels& named, StepProfile& profile);

} // namespace warpfit
