#pragma once

#include "warpfit/device/device.hpp"
#include "warpfit/support/json_reader.hpp"

namespace warpfit {

/// A device as files hold it: its ordinal, and its reported and measured values. The rest is worked out again on
/// reading.
JsonValue savedDeviceJson(const Device& device);

/// The device's source is File, whatever it was when saved. Throws InputError.
Device readSavedDevice(const JsonValue& json);

/// Throws InputError unless the member can be a CUDA ordinal.
int ordinalMember(const JsonValue& object, const std::string& key);

} // namespace warpfit
