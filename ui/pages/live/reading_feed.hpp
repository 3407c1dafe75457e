#pragma once

#include "ui/support/task.hpp"
#include "warpfit/gpu/host_monitor.hpp"

#include <deque>

class QTimer;

namespace warpfit::ui {

struct GpuHistory {
    Device device;
    std::deque<Reading> readings;
    QString trouble; ///< Why there are no new readings; empty while all is well.

    /// As nvidia-smi numbers it.
    [[nodiscard]] int number() const {
        return static_cast<int>(device.number("nvml_index").value_or(device.ordinal().value_or(0)));
    }
};

/// Polls GPUs off the GUI thread, all at once, and keeps their latest readings.
class ReadingFeed : public QObject {
    Q_OBJECT

public:
    static constexpr int periodMilliseconds = 1000;
    static constexpr std::size_t mostReadings = 600;

    ReadingFeed(DriverLocation location, QObject* parent);

    /// Each keeps the history that it has.
    void setDevices(const std::vector<Device>& devices);
    void setPolling(bool polling);

    [[nodiscard]] const std::vector<GpuHistory>& histories() const { return m_histories; }
    /// Null if it is not polled.
    [[nodiscard]] const GpuHistory* historyOf(const Device& device) const;

signals:
    void changed();

private:
    void poll();
    void take(std::vector<HostMonitor::Answer> answers);

    DriverLocation m_location;
    Task* m_task;
    QTimer* m_timer;
    std::shared_ptr<HostMonitor> m_monitor;
    std::vector<GpuHistory> m_histories;
};

} // namespace warpfit::ui
