#pragma once

#include "warpfit/kernel/kernel.hpp"

#include <map>

namespace warpfit {

/// keepCodeFor(). It returns, by file, how many pieces of code it dropped whose kernel has none for the device.
std::map<std::string, std::int64_t> chooseCodeFor(ComputeCapability device, std::vector<Kernel>& kernels);

} // namespace warpfit
