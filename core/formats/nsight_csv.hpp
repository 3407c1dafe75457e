#pragma once

#include "warpfit/device/device.hpp"
#include "warpfit/kernel/kernel.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace warpfit {

struct NsightProfile {
    std::vector<Kernel> launches;
    std::vector<Device> devices;     ///< Only the raw page has them.
    std::vector<std::string> errors; ///< Launches that could not be read.
};

bool isNsightCsv(std::string_view text);

/// Reads the raw or details page of `ncu --csv`, below whatever the profiled program printed. Throws InputError.
NsightProfile readNsightCsv(std::string_view text);

} // namespace warpfit
