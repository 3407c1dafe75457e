#pragma once

#include "warpfit/kernel/replay.hpp"
#include "warpfit/support/json.hpp"

// A replay as recordings and reports hold it. docs/reference/recording.md lists the keys.
namespace warpfit {

/// All but its capture folder.
JsonValue replayJson(const Replay& replay);

JsonValue variantJson(const TimedVariant& variant);

/// It passes over what follows from the rest: "best", and a variant's "kind", "threads", "registers" and "speedup".
/// Throws InputError.
Replay readReplay(const JsonValue& json);

} // namespace warpfit
