#pragma once

#include "warpfit/documents/replay_messages.hpp"

#include <sys/types.h>

#include <chrono>
#include <stop_token>

namespace warpfit {

/// The process that runs a replay's kernels. It is killed with this object, and so is a kernel that never ends.
class WorkerProcess {
public:
    /// Throws UnavailableError.
    explicit WorkerProcess(const std::filesystem::path& cliProgram);
    ~WorkerProcess();
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;

    /// Only after Done or Refused can it be asked again. Throws Cancelled.
    WorkerReply ask(const WorkerRequest& request, std::chrono::nanoseconds patience, const std::stop_token& stop) const;

private:
    int m_socket = -1;
    pid_t m_process = -1;
};

} // namespace warpfit
