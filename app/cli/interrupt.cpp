#include "app/cli/interrupt.hpp"

namespace warpfit::app {

Interrupt::Interrupt() {
    sigemptyset(&m_signals);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        // One that nohup or a shell set aside stays so.
        struct sigaction action{};
        if (sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) {
            sigaddset(&m_signals, number);
        }
    }
    pthread_sigmask(SIG_BLOCK, &m_signals, nullptr);
    m_waiter = std::jthread([this](const std::stop_token& done) {
        constexpr timespec patience{.tv_nsec = 20'000'000};
        while (m_received <= 0 && !done.stop_requested()) {
            m_received = sigtimedwait(&m_signals, nullptr, &patience);
        }
        m_stop.request_stop();
    });
}

Interrupt::~Interrupt() {
    m_waiter = {};
    pthread_sigmask(SIG_UNBLOCK, &m_signals, nullptr);
    if (m_received > 0) {
        static_cast<void>(std::raise(m_received));
    }
}

} // namespace warpfit::app
