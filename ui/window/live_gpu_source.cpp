#include "ui/window/live_gpu_source.hpp"

#include <utility>

namespace warpfit::ui {
namespace {

void applyToSameGpu(std::vector<Device>& devices, const Device& measured, const Measurements& measurements) {
    for (Device& device : devices) {
        if (device.ordinal() == measured.ordinal() && device.text("uuid") == measured.text("uuid")) {
            measurements.applyTo(device);
        }
    }
}

} // namespace

LiveGpuSource::LiveGpuSource(std::function<LiveGpus()> enumerate, QObject* parent)
    : QObject(parent), m_enumerate(std::move(enumerate)), m_task(new Task(this)) {
    connect(m_task, &Task::failed, this, [this](const QString& message) {
        take({.problem = gpuProblem(GpuProblemCause::DriverError, message.toStdString())});
    });
}

void LiveGpuSource::refresh() {
    if (!m_task->isRunning()) {
        m_task->start({}, [this, enumerate = m_enumerate](const Task::Control&) -> Continuation {
            return [this, gpus = enumerate()] { take(gpus); };
        });
    }
}

void LiveGpuSource::take(const LiveGpus& gpus) {
    const LiveGpus before = std::exchange(m_gpus, gpus);
    for (const Device& device : before.devices) {
        applyToSameGpu(m_gpus.devices, device, Measurements::of(device));
    }
    emit changed(m_gpus);
}

void LiveGpuSource::addMeasurements(const Device& device, const Measurements& measurements) {
    applyToSameGpu(m_gpus.devices, device, measurements);
    emit changed(m_gpus);
}

} // namespace warpfit::ui
