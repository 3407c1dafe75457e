#pragma once

#include "warpfit/device/comparison.hpp"
#include "warpfit/report/report.hpp"

#include <functional>

namespace warpfit {

/// The properties that differ, or with `all`, every one that is known for some column.
Report comparisonReport(std::span<const DeviceGroup> columns, bool all);

/// The same for the properties that `keeps` chooses.
Report filteredComparisonReport(std::span<const DeviceGroup> columns,
                                const std::function<bool(const ComparisonRow&)>& keeps);

/// "132 (1.22×)", with a mark that comparisonLegend() explains if the GPU itself is not the source.
std::string comparisonCell(const ComparisonRow& row, std::size_t column);

/// "12 properties differ, 40 agree, and 130 more agree where they are known."
std::string comparisonSummary(std::span<const ComparisonRow> rows);

/// What the marks in these rows' cells mean; empty if they have none.
std::string comparisonLegend(std::span<const ComparisonRow> rows);

} // namespace warpfit
