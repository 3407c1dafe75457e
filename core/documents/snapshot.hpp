#pragma once

#include "warpfit/device/host.hpp"

#include <string>
#include <string_view>

namespace warpfit {

inline constexpr std::string_view snapshotFormat = "warpfit-snapshot";

std::string writeSnapshot(const Host& host);

/// Lines before the JSON, such as an ssh banner, are passed over. Throws InputError, also for a newer version.
Host readSnapshot(std::string_view text);

} // namespace warpfit
