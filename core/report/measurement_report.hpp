#pragma once

#include "warpfit/device/measurements.hpp"
#include "warpfit/report/table.hpp"

namespace warpfit {

/// The measurements that the device holds, each beside its peak, followed by `notes`.
std::string measurementReport(const Device& device, const std::vector<std::string>& notes, Format format);

/// The rates, for reading.
Table ratesTable(const Device& device);

} // namespace warpfit
