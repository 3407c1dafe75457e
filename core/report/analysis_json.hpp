#pragma once

#include "warpfit/report/json_rows.hpp"
#include "warpfit/report/occupancy_report.hpp"

namespace warpfit {

/// The keys that `occupancy`, its `--batch` and `across` have in common.
JsonValue resultJson(const Device& device, const Analysis& analysis);

/// resultJson() with advice, headroom and whatever `options` asks for.
JsonValue fullResultJson(const Device& device, const Analysis& analysis, const OccupancyReportOptions& options);

/// The launch's inputs and its raw result, in a row for each device.
Rows acrossRecords(std::span<const Device> devices, const Launch& launch);

} // namespace warpfit
