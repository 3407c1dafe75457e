#pragma once

#include "warpfit/kernel/replay.hpp"
#include "warpfit/occupancy/advice.hpp"

// Which questions a replay has answered, so that the model keeps quiet about them.
namespace warpfit {

/// It has variants, and no reason why it could not be replayed.
bool wasReplayed(const Replay& replay);

/// Whether some variant had another block size, register cap or carve-out. False for other inputs.
bool hasVaried(const Replay& replay, Input input);

/// It lost no time when it was held to the next fewer blocks, so room for more has nothing to give.
bool isAsFastWithFewerBlocks(const Replay& replay);

/// Whether the times say more than this advice for more warps can.
bool supersedes(const Replay& replay, const Advice& advice);

} // namespace warpfit
