#pragma once

namespace warpfit::recorder {

/// Whether this process is a fork of its parent, or a worker of Python's multiprocessing. Those end by _exit or a
/// signal.
bool isWorkerProcess();

} // namespace warpfit::recorder
