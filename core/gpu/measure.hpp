#pragma once

#include "warpfit/device/measurements.hpp"
#include "warpfit/gpu/probe_options.hpp"

namespace warpfit {

/// Runs kernels and transfers on a live GPU for a few seconds. It takes at most a quarter of the free memory and
/// at most 2 GiB, and sizes each launch to about 25 ms. Throws UnavailableError and Cancelled.
Measurements measureGpu(const Device& device, const ProbeOptions& options = {});

} // namespace warpfit
