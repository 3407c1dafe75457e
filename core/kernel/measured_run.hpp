#pragma once

#include "warpfit/kernel/replay.hpp"

// Where a replay's times hold.
namespace warpfit {

/// It has times, and no reason why it could not be replayed.
inline bool wasReplayed(const Replay& replay) {
    return replay.notReplayed.empty() && !replay.variants.empty();
}

} // namespace warpfit
