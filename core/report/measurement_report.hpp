#pragma once

#include "warpfit/device/measurements.hpp"
#include "warpfit/report/report.hpp"

namespace warpfit {

/// The measurements that the device holds, each beside its peak, followed by `notes`.
Report measurementReport(const Device& device, const std::vector<std::string>& notes);

/// The rates, for reading.
Table ratesTable(const Device& device);

} // namespace warpfit
