#include "warpfit/gpu/host_monitor.hpp"

#include "warpfit/gpu/detached.hpp"
#include "warpfit/support/error.hpp"

#include <fmt/format.h>

namespace warpfit {
namespace {

HostMonitor::Answer readOneGpu(std::optional<GpuMonitor>& monitor, const Device& device,
                               const DriverLocation& location) {
    try {
        Reading reading = (monitor ? *monitor : monitor.emplace(device, location)).read();
        if (!reading.isGpuLost()) {
            return {std::move(reading)};
        }
        monitor.reset();
        return {.trouble = "The GPU no longer answers. It may have left the bus; see what nvidia-smi says."};
    } catch (const UnavailableError& error) {
        return {.trouble = error.what()};
    }
}

} // namespace

HostMonitor::HostMonitor(const std::vector<Device>& devices, DriverLocation location)
    : m_location(std::move(location)) {
    for (const Device& device : devices) {
        m_gpus.push_back({device});
    }
}

std::vector<HostMonitor::Answer> HostMonitor::read(std::chrono::milliseconds patience) {
    const auto start = std::chrono::steady_clock::now();
    for (Watched& gpu : m_gpus) {
        if (!gpu.pending.valid()) {
            gpu.askedAt = start;
            gpu.pending = startDetached([monitor = gpu.monitor, device = gpu.device, location = m_location] {
                return readOneGpu(*monitor, device, location);
            });
        }
    }
    std::vector<Answer> answers;
    for (Watched& gpu : m_gpus) {
        if (gpu.pending.wait_until(start + patience) == std::future_status::ready) {
            answers.push_back(gpu.pending.get());
        } else {
            const auto waited = std::chrono::ceil<std::chrono::seconds>(start + patience - gpu.askedAt);
            answers.push_back({.trouble = fmt::format("The driver has not answered for {} s.", waited.count())});
        }
    }
    return answers;
}

} // namespace warpfit
