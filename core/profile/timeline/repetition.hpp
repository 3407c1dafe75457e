#pragma once

#include "warpfit/profile/timeline/timeline.hpp"

#include <span>

namespace warpfit {

/// The places at which the pattern of these kernels starts again, or none if most of them follow no pattern.
/// Small differences between its rounds are allowed, as are start-up before them and anything after.
std::vector<std::size_t> findRepetition(std::span<const GpuEvent* const> kernels);

} // namespace warpfit
