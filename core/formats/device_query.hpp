#pragma once

#include "warpfit/device/host.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace warpfit {

struct DeviceQueryReport {
    std::vector<Host> hosts;           ///< One for each run in the text; none if the text is something else.
    std::vector<std::string> failures; ///< The error and remedy of each failed run.
    std::vector<std::string> warnings;
};

/// Reads the output of deviceQuery and deviceQueryDrv as people paste it: quoted, prefixed, abridged or cut off.
/// The architecture table fills the gaps. Throws InputError past the limit on devices.
DeviceQueryReport readDeviceQuery(std::string_view text);

} // namespace warpfit
