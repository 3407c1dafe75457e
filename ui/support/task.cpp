#include "ui/support/task.hpp"

#include <utility>

namespace warpfit::ui {

void Task::start(const QString& title, Work work) {
    std::exchange(m_stop, {}).request_stop();
    m_title = title;
    m_share = std::make_shared<std::atomic<double>>(-1);
    const Control control{m_stop.get_token(), [share = m_share](double done) { *share = done; }};
    const auto finish = [this, stop = control.stop](const Continuation& handOver) {
        if (!stop.stop_requested()) {
            m_share.reset();
            handOver();
            emit runningChanged();
        }
    };
    runInBackground(
        this,
        [finish, control, work = std::move(work)]() -> Continuation {
            return [finish, handOver = work(control)] { finish(handOver); };
        },
        [this, finish](const QString& message) { finish([&] { emit failed(message); }); });
    emit runningChanged();
}

void Task::cancel() {
    if (std::exchange(m_share, nullptr)) {
        m_stop.request_stop();
        emit cancelled();
        emit runningChanged();
    }
}

} // namespace warpfit::ui
