#pragma once

#include "warpfit/device/host.hpp"
#include "warpfit/support/json.hpp"

namespace warpfit {

/// By their keys. Null is for one that the board does not report.
JsonValue factsJson(const Board& board);

/// The members of a snapshot that hold a host's boards, its wiring, and what kept them from being read.
JsonValue machineJson(const Host& host);

/// Throws InputError.
void readMachine(const JsonValue& document, Host& host);

} // namespace warpfit
