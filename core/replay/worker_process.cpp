#include "warpfit/replay/worker_process.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/json_fields.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/toolkit/process.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace warpfit {

WorkerProcess::WorkerProcess(const std::filesystem::path& cliProgram) {
    std::array<int, 2> ends{-1, -1};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    m_socket = ends[0];
    try {
        m_process = startProcess(cliProgram, {std::string(replayWorkerArgument)}, ends[1]);
    } catch (const UnavailableError&) {
        close(ends[0]);
        close(ends[1]);
        throw;
    }
    close(ends[1]);
}

WorkerProcess::~WorkerProcess() {
    close(m_socket);
    kill(m_process, SIGKILL);
    while (waitpid(m_process, nullptr, 0) < 0 && errno == EINTR) {
    }
}

WorkerReply WorkerProcess::ask(const WorkerRequest& request, std::chrono::nanoseconds patience,
                               const std::stop_token& stop) const {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    const std::string line = compactText(request) + '\n';
    send(m_socket, line.data(), line.size(), MSG_NOSIGNAL);
    std::string answer;
    while (!answer.ends_with('\n')) {
        constexpr int stopCheckMs = 20;
        if (pollfd ready{m_socket, POLLIN, 0}; poll(&ready, 1, stopCheckMs) > 0) {
            std::array<char, 4096> buffer{};
            const ssize_t count = read(m_socket, buffer.data(), buffer.size());
            if (count <= 0) {
                return {WorkerReply::Status::Fault, "the process that ran it crashed"};
            }
            answer.append(buffer.data(), count);
        } else if (stop.stop_requested()) {
            throw Cancelled();
        } else if (std::chrono::steady_clock::now() > deadline) {
            return {WorkerReply::Status::Timeout, "stopped after " + formatDuration(patience.count())};
        }
    }
    return JsonValue::parse(answer).get<WorkerReply>();
}

} // namespace warpfit
