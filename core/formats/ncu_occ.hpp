#pragma once

#include "warpfit/occupancy/analysis.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace warpfit {

/// Reads what Nsight Compute's occupancy calculator saves. Settings that have no counterpart here are added
/// to `warnings`. Throws InputError.
Scenario readNcuOcc(std::string_view text, std::vector<std::string>& warnings);

} // namespace warpfit
