#pragma once

#include "warpfit/occupancy/occupancy.hpp"

#include <functional>
#include <string>
#include <vector>

// Where a launch that is over a limit would fit.
namespace warpfit {

/// The modelled architectures whose limits pass `test`, oldest first.
std::vector<ComputeCapability> architecturesWhere(const std::function<bool(const GpuLimits&)>& test);

/// Those that hold a block of the launch, once its kernel is compiled for them.
std::vector<ComputeCapability> architecturesThatFit(Launch launch);

/// "8.0, 8.7 and 9.0 to 11.0", for some of architecturesWhere().
std::string architecturesText(const std::vector<ComputeCapability>& chosen);

/// "It would fit on capability 8.0, 8.7 and 9.0 to 11.0, such as the A100, H100 and B200."
std::string whereItWouldFit(const Launch& launch);

} // namespace warpfit
