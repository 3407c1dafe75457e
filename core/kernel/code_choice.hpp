#pragma once

#include "warpfit/kernel/kernel.hpp"

#include <map>

namespace warpfit {

/// Of each symbol, keeps the code that the driver would pick for the device, and code of no known target.
/// It returns, by file, how many pieces of code it dropped whose kernel has none for the device.
std::map<std::string, std::int64_t> chooseCodeFor(ComputeCapability device, std::vector<Kernel>& kernels);

} // namespace warpfit
