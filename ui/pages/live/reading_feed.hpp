#pragma once

#include "ui/support/task.hpp"
#include "warpfit/gpu/monitor.hpp"

#include <QElapsedTimer>

#include <deque>

class QTimer;

namespace warpfit::ui {

/// Polls one GPU off the GUI thread, one call at a time, and keeps its latest readings.
class ReadingFeed : public QObject {
    Q_OBJECT

public:
    static constexpr int periodMilliseconds = 1000;
    static constexpr std::size_t mostReadings = 600;

    ReadingFeed(DriverLocation location, QObject* parent);

    /// Another GPU starts a new history.
    void setDevice(const Device& device);
    void setPolling(bool polling);

    [[nodiscard]] const std::deque<Reading>& readings() const { return m_readings; }
    /// Why there are no new readings; empty while all is well.
    [[nodiscard]] const QString& trouble() const { return m_trouble; }

signals:
    void changed();

private:
    void poll();
    void take(const std::shared_ptr<GpuMonitor>& monitor, Reading reading);

    DriverLocation m_location;
    Device m_device;
    Task* m_task;
    QTimer* m_timer;
    QElapsedTimer m_callClock;
    std::shared_ptr<GpuMonitor> m_monitor;
    std::deque<Reading> m_readings;
    QString m_trouble;
};

} // namespace warpfit::ui
