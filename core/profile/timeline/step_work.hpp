#pragma once

#include "warpfit/profile/timeline/step_bounds.hpp"

namespace warpfit {

/// Gives a profile its `work` and `kernelNames`. GpuEvent::kernel is a place in `kernelNames`, which are demangled.
void addWork(std::span<const Launched> events, std::span<const std::int64_t> launchIdleNs, const HostSide& host,
             const StepBounds& steps, std::span<const std::string_view> kernelNames, StepProfile& profile);

} // namespace warpfit
