#pragma once

#include "warpfit/occupancy/analysis.hpp"
#include "warpfit/occupancy/sweep.hpp"

#include <span>
#include <string>

namespace warpfit {

/// CSV with one row for each step of each scenario's curve.
std::string curveCsv(std::span<const Scenario> scenarios, Axis axis);

/// CSV with one row for each cell of the map.
std::string mapCsv(const Scenario& scenario);

} // namespace warpfit
