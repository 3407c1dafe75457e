#pragma once

#include "warpfit/occupancy/launch.hpp"
#include "warpfit/support/json_reader.hpp"

namespace warpfit {

/// A launch as files hold it: the inputs that it has, with a shape as text such as "32x8".
JsonValue savedLaunchJson(const Launch& launch);

/// Throws InputError, which names the input.
Launch readSavedLaunch(const JsonValue& json);

} // namespace warpfit
