#pragma once

#include "warpfit/kernel/replay.hpp"

// A replay in words, for every front end.
namespace warpfit {

/// "as run", "2 blocks per SM", "128 threads, at most 96 registers", or a file's name.
std::string changeText(const VariantChange& change);

/// "1.37×"
std::string speedupText(double speedup);

/// "same", "differs", "unstable", "faults", "never ends" or "not checked".
std::string_view outputText(VariantOutput output);

/// What to write to adopt a variant, a line for each change: "__maxnreg__(96)", "maxnreg=96".
std::vector<std::string> linesToPaste(const Replay& replay, const TimedVariant& variant);

/// One sentence: the fastest variant, that nothing is faster, or why it was not replayed.
std::string replayHeadline(const Replay& replay);

/// The sentences that follow: where the lines go, what equal output does not prove, and what fewer blocks cost.
std::vector<std::string> replayConclusions(const Replay& replay);

} // namespace warpfit
