#pragma once

#include "warpfit/gpu/probe_options.hpp"
#include "warpfit/occupancy/verification.hpp"

#include <span>

namespace warpfit {

/// Runs a kernel with each launch's resources on a live GPU, and counts the blocks resident on every SM. The grid
/// and the launch bounds play no part. Throws UnavailableError and Cancelled.
VerificationRun verifyLaunches(const Device& device, std::span<const Launch> launches,
                               const ProbeOptions& options = {});

} // namespace warpfit
