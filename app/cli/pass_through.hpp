#pragma once

#include "warpfit/documents/recording.hpp"

#include <csignal>
#include <map>

namespace warpfit::app {

/// Runs a command as if this process were not in between. From its making on, signals wait to be passed on.
/// The process must have one thread.
class PassThrough {
public:
    PassThrough();

    /// Gives the command this process's streams, and lets go of input and output. Throws std::system_error if it cannot
    /// start.
    ProgramEnd run(std::vector<std::string> command, const std::map<std::string, std::string>& moreEnvironment);

    /// Whether Ctrl+C, SIGTERM or SIGHUP came while the command ran.
    [[nodiscard]] bool wasAskedToEnd() const { return m_wasAskedToEnd; }
    /// Signals act on this process again.
    void release() const { sigprocmask(SIG_SETMASK, &m_originalMask, nullptr); }

private:
    pid_t start(std::vector<std::string> command, const std::map<std::string, std::string>& moreEnvironment);

    sigset_t m_passedOn{};
    sigset_t m_originalMask{};
    struct sigaction m_originalChildAction{};
    bool m_wasAskedToEnd = false;
};

/// So that the other end of a pipe notices when the command has closed it.
void letGoOfInputAndOutput();

/// Ends this process by the same signal, or returns the same status.
int endLike(const ProgramEnd& end);

} // namespace warpfit::app
