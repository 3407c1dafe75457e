#pragma once

#include "warpfit/gpu/enumerate.hpp"

#include <stop_token>

namespace warpfit {

struct ProbeOptions {
    DriverLocation location;
    std::stop_token stop; ///< Looked at before every launch.
};

} // namespace warpfit
