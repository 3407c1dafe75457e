#pragma once

#include "warpfit/device/reading.hpp"

#include <span>
#include <string>

namespace warpfit {

/// One row for each reading. A sensor without a value has an empty cell.
std::string readingsCsv(std::span<const Reading> readings);

} // namespace warpfit
