#pragma once

#include "warpfit/formats/json.hpp"
#include "warpfit/formats/occupancy_report.hpp"

namespace warpfit {

/// The keys that `occupancy`, its `--batch` and `across` have in common.
JsonValue resultJson(const Device& device, const Analysis& analysis);

/// resultJson() with advice, headroom and whatever `options` asks for.
JsonValue fullResultJson(const Device& device, const Analysis& analysis, const OccupancyReportOptions& options);

} // namespace warpfit
