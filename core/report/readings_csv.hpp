#pragma once

#include "warpfit/device/reading.hpp"

#include <span>
#include <string>

namespace warpfit {

struct NumberedReading {
    int gpu = 0; ///< As nvidia-smi numbers it.
    Reading reading;
};

/// One row for each reading. A sensor without a value has an empty cell.
std::string readingsCsv(std::span<const NumberedReading> readings);

} // namespace warpfit
