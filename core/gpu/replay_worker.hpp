#pragma once

namespace warpfit {

/// Answers the WorkerRequests that come on a socket, and ends the process when that closes or a kernel has faulted.
[[noreturn]] void serveReplay(int socket);

} // namespace warpfit
