#include "ui/pages/live/reading_feed.hpp"

#include <QTimer>

namespace warpfit::ui {

ReadingFeed::ReadingFeed(DriverLocation location, QObject* parent)
    : QObject(parent), m_location(std::move(location)), m_task(new Task(this)), m_timer(new QTimer(this)) {
    m_timer->setInterval(periodMilliseconds);
    connect(m_timer, &QTimer::timeout, this, &ReadingFeed::poll);
    connect(m_task, &Task::failed, this, [this](const QString& message) {
        m_trouble = message;
        emit changed();
    });
}

void ReadingFeed::setDevice(const Device& device) {
    const auto identity = [](const Device& each) {
        return std::tuple(each.source(), each.ordinal(), each.text("uuid"));
    };
    if (identity(device) != identity(m_device)) {
        setPolling(false);
        m_task->cancel();
        m_readings.clear();
        m_trouble.clear();
    }
    m_device = device;
}

void ReadingFeed::setPolling(bool polling) {
    if (!polling) {
        m_timer->stop();
        // Lets a laptop's GPU sleep again.
        m_monitor.reset();
    } else if (!m_timer->isActive()) {
        m_timer->start();
        poll();
    }
}

void ReadingFeed::poll() {
    if (m_task->isRunning()) {
        m_trouble =
            tr("The driver has not answered for %1 s.").arg(qRound(static_cast<double>(m_callClock.elapsed()) / 1e3));
        emit changed();
        return;
    }
    m_callClock.start();
    m_task->start(
        {}, [this, held = m_monitor, device = m_device, location = m_location](const Task::Control&) -> Continuation {
            // Its end calls nvmlShutdown, which can wait for the driver.
            const auto monitor = held ? held : makeFreedInBackground<GpuMonitor>(device, location);
            return [this, monitor, reading = monitor->read()] { take(monitor, reading); };
        });
}

void ReadingFeed::take(const std::shared_ptr<GpuMonitor>& monitor, Reading reading) {
    m_monitor = monitor;
    m_trouble = reading.isGpuLost()
                    ? tr("The GPU no longer answers. It may have left the bus; see what nvidia-smi says.")
                    : QString();
    if (reading.isGpuLost() || !m_timer->isActive()) {
        m_monitor.reset();
    }
    if (!reading.isGpuLost() && m_timer->isActive()) {
        // Only the latest list of processes is ever shown.
        if (!m_readings.empty()) {
            m_readings.back().processes = {};
        }
        m_readings.push_back(std::move(reading));
        if (m_readings.size() > mostReadings) {
            m_readings.pop_front();
        }
    }
    emit changed();
}

} // namespace warpfit::ui
