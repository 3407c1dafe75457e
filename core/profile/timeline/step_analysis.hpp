#pragma once

#include "warpfit/profile/timeline/host_side.hpp"
#include "warpfit/profile/timeline/named_kernels.hpp"

#include <span>

namespace warpfit {

/// Where the time of one GPU's steps went. Null if the timeline has no kernel of it.
/// `isFromStart` says that the profile began with the program.
StepProfilePointer analyzeSteps(const Timeline& timeline, const HostSide& host, std::uint16_t gpu, NamedKernels& named,
                                bool isFromStart);

} // namespace warpfit
