#pragma once

#include "warpfit/gpu/enumerate.hpp"

namespace warpfit {

/// The devices and peers that CUDA lists, without NVML's facts, or why there are none.
LiveGpus askCuda(const DriverLocation& location);

} // namespace warpfit
