#include "ui/support/file_watch.hpp"

#include "ui/support/background.hpp"
#include "warpfit/support/files.hpp"

#include <QElapsedTimer>
#include <QTimer>

#include <algorithm>

namespace warpfit::ui {
namespace {

constexpr std::chrono::milliseconds shortestRest(400);
// A large folder is looked at less often, so that watching it stays near 1 % of a core.
constexpr int restPerLookTime = 100;
constexpr std::chrono::milliseconds firstRetryWait(1000);
constexpr std::chrono::milliseconds longestRetryWait(60'000);

} // namespace

FileWatch::Stamps FileWatch::renewed(Stamps stamps, const std::stop_token& stop) {
    for (auto& [path, stamp] : stamps) {
        stamp = changeStamp(path, stop);
    }
    return stamps;
}

void FileWatch::addFile(Stamps& stamps, const std::filesystem::path& file, const std::stop_token& stop) {
    if (!stamps.contains(file)) {
        stamps.emplace(file, changeStamp(file, stop));
    }
}

FileWatch::FileWatch(QObject* parent, std::function<bool()> isWanted)
    : QObject(parent), m_isWanted(std::move(isWanted)), m_timer(new QTimer(this)) {
    m_timer->setSingleShot(true);
    connect(m_timer, &QTimer::timeout, this, &FileWatch::look);
}

void FileWatch::watch(Stamps stamps) {
    std::exchange(m_stop, {}).request_stop();
    m_lastSeen = m_stamps = std::move(stamps);
    m_retryWait = {};
    m_retry = QDeadlineTimer::Forever;
    m_timer->start(shortestRest);
}

void FileWatch::retryLater() {
    m_retryWait = std::clamp(2 * m_retryWait, firstRetryWait, longestRetryWait);
    m_retry.setRemainingTime(m_retryWait);
}

void FileWatch::look() {
    if (m_stamps.empty()) {
        return;
    }
    if (!isWanted()) {
        m_timer->start(shortestRest);
        return;
    }
    const std::stop_token stop = m_stop.get_token();
    runInBackground(
        this,
        [this, stamps = m_stamps, stop]() -> Continuation {
            QElapsedTimer clock;
            clock.start();
            const Stamps seen = renewed(stamps, stop);
            return [this, stop, seen, rest = std::chrono::milliseconds(clock.elapsed() * restPerLookTime)] {
                if (!stop.stop_requested()) {
                    m_timer->start(std::max(shortestRest, rest));
                    takeLook(seen);
                }
            };
        },
        [this, stop](const QString&) {
            if (!stop.stop_requested()) {
                m_timer->start(firstRetryWait);
            }
        });
}

void FileWatch::takeLook(const Stamps& seen) {
    // Two equal looks in a row mean that the writer has finished.
    if (std::exchange(m_lastSeen, seen) != seen || !isWanted()) {
        return;
    }
    if (seen != m_stamps || m_retry.hasExpired()) {
        m_retry = QDeadlineTimer::Forever;
        emit changed();
    }
}

} // namespace warpfit::ui
