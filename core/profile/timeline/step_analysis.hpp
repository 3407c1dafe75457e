#pragma once

#include "warpfit/profile/timeline/host_side.hpp"

#include <span>

namespace warpfit {

/// Where the time of one GPU's steps went. Null if the timeline has no kernel of it. GpuEvent::kernel is a place in
/// `kernelNames`, which are demangled. `isFromStart` says that the profile began with the program.
StepProfilePointer analyzeSteps(const Timeline& timeline, const HostSide& host, std::uint16_t gpu,
                                std::span<const std::string_view> kernelNames, bool isFromStart);

} // namespace warpfit
