#pragma once

#include "ui/support/task.hpp"
#include "warpfit/device/measurements.hpp"
#include "warpfit/gpu/enumerate.hpp"

namespace warpfit::ui {

/// This computer's GPUs as the driver last gave them, with what has been measured on each since the start.
class LiveGpuSource : public QObject {
    Q_OBJECT

public:
    LiveGpuSource(std::function<LiveGpus()> enumerate, QObject* parent);

    /// A driver that has not answered the last question is not asked again.
    void refresh();
    void addMeasurements(const Device& device, const Measurements& measurements);

signals:
    void changed(const warpfit::LiveGpus& gpus);

private:
    void take(const LiveGpus& gpus);

    std::function<LiveGpus()> m_enumerate;
    Task* m_task;
    LiveGpus m_gpus;
};

} // namespace warpfit::ui
