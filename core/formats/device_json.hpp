#pragma once

#include "warpfit/formats/json.hpp"

namespace warpfit {

/// A device as files hold it: its ordinal and reported values. The rest is worked out again on reading.
JsonValue savedDeviceJson(const Device& device);

/// The device's source is File, whatever it was when saved. Throws InputError.
Device readSavedDevice(const JsonValue& json);

} // namespace warpfit
