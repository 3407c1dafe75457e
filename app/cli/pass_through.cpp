#include "app/cli/pass_through.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>

namespace warpfit::app {
namespace {

sigset_t setOf(int signal) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, signal);
    return set;
}

/// An idle process of the same group. A signal that reached it too, as Ctrl+C does, has also reached the command,
/// which must not get it twice: nothing else tells a signal to a group from one to a process.
class SignalWitness {
public:
    SignalWitness() {
        std::array<int, 2> ends{-1, -1};
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data());
        m_process = fork();
        if (m_process == 0) {
            close(ends[0]);
            testify(ends[1]);
        }
        close(ends[1]);
        m_socket = ends[0];
    }
    ~SignalWitness() {
        close(m_socket);
        if (m_process > 0) {
            kill(m_process, SIGKILL);
            waitpid(m_process, nullptr, 0);
        }
    }
    SignalWitness(const SignalWitness&) = delete;
    SignalWitness& operator=(const SignalWitness&) = delete;

    [[nodiscard]] bool saw(int signal) const {
        int seen = 0;
        return send(m_socket, &signal, sizeof signal, MSG_NOSIGNAL) > 0 && read(m_socket, &seen, sizeof seen) > 0 &&
               seen == signal;
    }

private:
    [[noreturn]] static void testify(int socket) {
        // A scheduler signals a job's processes one after another.
        constexpr timespec patience{.tv_sec = 0, .tv_nsec = 20'000'000};
        letGoOfInputAndOutput();
        // `pkill warpfit-cli` means the command, and so must miss this process.
        prctl(PR_SET_NAME, "signal-witness");
        std::fill_n(program_invocation_name, std::strlen(program_invocation_name), '-');
        for (int signal = 0; read(socket, &signal, sizeof signal) > 0;) {
            const sigset_t wanted = setOf(signal);
            signal = sigtimedwait(&wanted, nullptr, &patience);
            send(socket, &signal, sizeof signal, MSG_NOSIGNAL);
        }
        _exit(0);
    }

    pid_t m_process = -1;
    int m_socket = -1;
};

} // namespace

PassThrough::PassThrough() {
    sigfillset(&m_passedOn);
    // The shell's job control works on the whole group, and needs this process to stop with it.
    for (const int signal : {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT}) {
        sigdelset(&m_passedOn, signal);
    }
    sigprocmask(SIG_BLOCK, &m_passedOn, &m_originalMask);
    const struct sigaction usual{};
    sigaction(SIGCHLD, &usual, &m_originalChildAction);
}

pid_t PassThrough::start(std::vector<std::string> command, const std::map<std::string, std::string>& moreEnvironment) {
    std::vector<char*> words(command.size() + 1);
    std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
    std::array<int, 2> failure{};
    const pid_t child = pipe2(failure.data(), O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0) {
        throw std::system_error(errno, std::generic_category());
    }
    if (child == 0) {
        // The one signal that cannot be passed on.
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        for (const auto& [name, value] : moreEnvironment) {
            setenv(name.c_str(), value.c_str(), 1);
        }
        sigaction(SIGCHLD, &m_originalChildAction, nullptr);
        sigprocmask(SIG_SETMASK, &m_originalMask, nullptr);
        execvp(words.front(), words.data());
        const int code = errno;
        _exit(write(failure[1], &code, sizeof code) > 0 ? 0 : 1);
    }
    close(failure[1]);
    int code = 0;
    const bool hasFailed = read(failure[0], &code, sizeof code) > 0;
    close(failure[0]);
    if (hasFailed) {
        waitpid(child, nullptr, 0);
        throw std::system_error(code, std::generic_category());
    }
    return child;
}

ProgramEnd PassThrough::run(std::vector<std::string> command,
                            const std::map<std::string, std::string>& moreEnvironment) {
    const SignalWitness witness;
    const pid_t child = start(std::move(command), moreEnvironment);
    letGoOfInputAndOutput();
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        const int signal = sigwaitinfo(&m_passedOn, nullptr);
        m_wasAskedToEnd = m_wasAskedToEnd || signal == SIGINT || signal == SIGTERM || signal == SIGHUP;
        if (signal > 0 && signal != SIGCHLD && (!witness.saw(signal) || getpgid(child) != getpgrp())) {
            kill(child, signal);
        }
    }
    return WIFSIGNALED(status) ? ProgramEnd{.signal = WTERMSIG(status)} : ProgramEnd{WEXITSTATUS(status)};
}

void letGoOfInputAndOutput() {
    const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    close(nothing);
}

int endLike(const ProgramEnd& end) {
    if (end.signal == 0) {
        return end.exitStatus;
    }
    // A core dump of this process could replace the command's.
    prctl(PR_SET_DUMPABLE, 0);
    const struct sigaction usual{};
    sigaction(end.signal, &usual, nullptr);
    const sigset_t only = setOf(end.signal);
    sigprocmask(SIG_UNBLOCK, &only, nullptr);
    kill(getpid(), end.signal);
    // A container's first process is spared.
    return 128 + end.signal;
}

} // namespace warpfit::app
