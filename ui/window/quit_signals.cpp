#include "ui/window/quit_signals.hpp"

#include <QCoreApplication>
#include <QSocketNotifier>
#include <sys/eventfd.h>

#include <cerrno>
#include <csignal>

namespace warpfit::ui {
namespace {

// A handler may do little more than write to a descriptor. It stays open, since signals can come until the very end.
int wakeDescriptor = -1;

void wake(int /*signal*/) {
    const int interruptedError = errno;
    eventfd_write(wakeDescriptor, 1);
    errno = interruptedError;
}

} // namespace

void closeOnQuitSignals(QWidget& window) {
    wakeDescriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (wakeDescriptor < 0) {
        return;
    }
    auto* notifier = new QSocketNotifier(wakeDescriptor, QSocketNotifier::Read, &window);
    QObject::connect(notifier, &QSocketNotifier::activated, &window, [notifier, &window] {
        notifier->setEnabled(false);
        window.close();
        QCoreApplication::exit();
    });
    for (const int number : {SIGTERM, SIGINT, SIGHUP}) {
        struct sigaction action{};
        sigaction(number, nullptr, &action);
        // As under nohup.
        if (action.sa_handler == SIG_IGN) {
            continue;
        }
        action.sa_handler = wake;
        action.sa_flags = static_cast<int>(number == SIGINT ? SA_RESTART | SA_RESETHAND : SA_RESTART);
        sigaction(number, &action, nullptr);
    }
}

} // namespace warpfit::ui
