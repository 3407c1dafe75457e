#pragma once

#include <csignal>
#include <thread>

namespace warpfit::app {

/// While one lives, Ctrl+C, SIGTERM and SIGHUP request a stop, so that the work can clean up. The program then ends
/// by that signal. Make it before any thread starts.
class Interrupt {
public:
    Interrupt();
    ~Interrupt();
    Interrupt(const Interrupt&) = delete;
    Interrupt& operator=(const Interrupt&) = delete;

    [[nodiscard]] std::stop_token token() const { return m_stop.get_token(); }

private:
    std::stop_source m_stop;
    sigset_t m_signals{};
    int m_received = 0;
    std::jthread m_waiter;
};

} // namespace warpfit::app
