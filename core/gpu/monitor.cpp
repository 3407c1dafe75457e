#include "warpfit/gpu/monitor.hpp"

#include "warpfit/gpu/nvml_facts.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"

#include <algorithm>
#include <limits>

namespace warpfit {
namespace {

using namespace nvml;

constexpr unsigned mostProcesses = 1024;

Absence absenceOf(Status status) {
    switch (status) {
    case notSupported:
    case functionNotFound: return Absence::Unsupported;
    case noPermission: return Absence::NoPermission;
    case gpuIsLost:
    case gpuNotFound: return Absence::GpuLost;
    default: return Absence::Failed;
    }
}

template <typename T>
Sensed<T> sensed(Status status, T value) {
    return status == success ? Sensed<T>{std::move(value)} : Sensed<T>{std::nullopt, absenceOf(status)};
}

Sensed<std::vector<GpuProcess>> readProcesses(const Library& library, Handle handle) {
    std::vector<GpuProcess> processes;
    Status best = notSupported;
    for (const auto& [call, kind] :
         {std::pair{library.computeProcesses, "compute"}, std::pair{library.graphicsProcesses, "graphics"}}) {
        std::vector<ProcessInfo> listed(mostProcesses);
        unsigned count = mostProcesses;
        const Status status = call(handle, &count, listed.data());
        if (best != success && status != notSupported) {
            best = status;
        }
        listed.resize(status == success ? std::min(count, mostProcesses) : 0);
        for (const ProcessInfo& info : listed) {
            const auto same = std::ranges::find(processes, info.id, &GpuProcess::id);
            if (same != processes.end() && same->kind != kind) {
                same->kind = "compute and graphics";
                continue;
            }
            const bool isCounted = info.usedBytes != std::numeric_limits<unsigned long long>::max();
            processes.push_back({info.id, textOf(library.processName, info.id).value_or(""), kind,
                                 isCounted ? std::optional<std::int64_t>(info.usedBytes) : std::nullopt});
        }
    }
    return sensed(best, std::move(processes));
}

} // namespace

struct GpuMonitor::Session {
    explicit Session(const std::string& name) : library(name) {}

    Library library;
    Handle gpu = nullptr;
    Handle own = nullptr; ///< The slice, or the GPU again.
};

GpuMonitor::GpuMonitor(const Device& device, const DriverLocation& location)
    : m_session(std::make_shared<Session>(location.nvmlLibrary)) {
    const Library& library = m_session->library;
    std::vector<Device> listed;
    std::vector<std::pair<Handle, Handle>> handles;
    const auto wanted = device.number("nvml_index");
    for (unsigned index = 0, count = library.gpuCount(); index < count; ++index) {
        Handle gpu = nullptr;
        // Another GPU may hang.
        if (wanted.value_or(index) != index || library.byIndex(index, &gpu) != success) {
            continue;
        }
        listed.push_back(nvmlDevice(library, gpu));
        handles.emplace_back(gpu, gpu);
        for (Handle slice : library.slicesOf(gpu)) {
            listed.push_back(nvmlDevice(library, gpu, slice));
            handles.emplace_back(gpu, slice);
        }
    }
    const auto position = device.source() == DeviceSource::Live ? findNvmlDevice(device, listed) : std::nullopt;
    if (!position) {
        throw UnavailableError("NVML does not list this GPU. It may have left the bus; see what nvidia-smi says.");
    }
    std::tie(m_session->gpu, m_session->own) = handles[*position];
}

Reading GpuMonitor::read() const {
    const auto& [library, gpu, own] = *m_session;
    Reading reading{std::chrono::system_clock::now()};
    const auto put = [&reading](Sensor sensor, Status status, const auto& value, double unit = 1) {
        reading.sensors.at(static_cast<std::size_t>(sensor)) = sensed(status, static_cast<double>(value) / unit);
    };
    Utilization utilization{};
    Status status = library.utilization(gpu, &utilization);
    put(Sensor::GpuUtilization, status, utilization.gpu);
    put(Sensor::MemoryUtilization, status, utilization.memory);

    // As nvidia-smi shows it: the first version counts the driver's reserve as used.
    MemoryV2 memory{};
    status = library.memoryV2(own, &memory);
    if (status != success) {
        Memory old{};
        status = library.memory(own, &old);
        memory = {.total = old.total, .used = old.used};
    }
    put(Sensor::MemoryUsed, status, memory.used, mebibyte);
    put(Sensor::MemoryTotal, status, memory.total, mebibyte);

    unsigned number = 0;
    put(Sensor::SmClock, library.clock(gpu, smClock, &number), number);
    put(Sensor::MemoryClock, library.clock(gpu, memoryClock, &number), number);
    put(Sensor::Power, library.power(gpu, &number), number, 1000);
    put(Sensor::PowerLimit, library.powerLimit(gpu, &number), number, 1000);
    put(Sensor::Temperature, library.temperature(gpu, coreSensor, &number), number);

    unsigned long long mask = 0;
    status = library.readClockEvents(gpu, &mask);
    reading.throttleMask = sensed<std::uint64_t>(status, mask);
    reading.processes = readProcesses(library, own);
    return reading;
}

} // namespace warpfit
