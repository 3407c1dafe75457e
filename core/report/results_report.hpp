#pragma once

#include "warpfit/occupancy/analysis.hpp"
#include "warpfit/read/batch.hpp"
#include "warpfit/report/report.hpp"

#include <span>
#include <string>

// Reports with one row for each of many results.
namespace warpfit {

/// One launch on each of `devices`.
Report acrossReport(const std::vector<Device>& devices, const Launch& launch);

/// The rows of acrossReport(), for reading. Occupancy is the second column.
Table acrossTable(std::span<const Device> devices, const Launch& launch);
/// The same with a launch of its own for each device.
Table acrossTable(std::span<const Device> devices, std::span<const Launch> launches);

/// "sm_86 Ampere" or "RTX 4090 (catalog)".
std::string nameInAcrossTable(const Device& device);

/// Every architecture that the model covers: what `across` shows by default.
std::vector<Device> modelledArchitectures();

/// Each of the batch's launches on one device. CSV keeps the batch's own columns.
Report batchReport(const Device& device, Batch batch);

/// One column for each scenario. Rows are the inputs that differ, then the results and their change from the
/// first scenario.
Table scenarioDifferences(std::span<const Scenario> scenarios);

/// What limits the launch, or else why it has no result.
std::string limitText(const Analysis& analysis);

} // namespace warpfit
