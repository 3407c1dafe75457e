#pragma once

#include "warpfit/record/collector.hpp"

namespace warpfit {

/// A socket that recorded processes connect to.
struct RecordingSocket {
    std::string name;
    int descriptor = -1;
};

/// Throws UnavailableError.
RecordingSocket listenForRecorders();

/// Feeds the collector until a ProgramEnd, or nothing more, comes from the descriptor `endOfProgram`. Every few seconds
/// it passes the recording so far to `save`, on another thread. The program is another child of this process's parent.
Recording collectUntilEnd(Collector& collector, const RecordingSocket& listener, int endOfProgram,
                          const std::function<void(Recording)>& save);

} // namespace warpfit
