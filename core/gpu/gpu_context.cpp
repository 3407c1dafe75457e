#include "warpfit/gpu/gpu_context.hpp"

#include "warpfit/gpu/monitor.hpp"

#include <fmt/format.h>

namespace warpfit {

GpuContext::GpuContext(const Device& device, const ProbeOptions& options)
    : m_driver(options.location.library), m_stop(options.stop) {
    const auto ordinal = device.source() == DeviceSource::Live ? device.ordinal() : std::nullopt;
    if (!ordinal) {
        throw UnavailableError("kernels run only on a live GPU that CUDA lists");
    }
    CUdevice handle = 0;
    WARPFIT_CU(*this, cuInit)(0);
    WARPFIT_CU(*this, cuDeviceGet)(&handle, *ordinal);
    const auto release = WARPFIT_CU(*this, cuDevicePrimaryCtxRelease).attempt;
    const auto push = WARPFIT_CU(*this, cuCtxPushCurrent).attempt;
    const auto pop = WARPFIT_CU(*this, cuCtxPopCurrent).attempt;
    WARPFIT_CU(*this, cuDevicePrimaryCtxRetain)(&m_context, handle);
    push(m_context);
    atEnd([=] {
        pop(nullptr);
        release(handle);
    });
}

GpuContext::~GpuContext() {
    for (; !m_releases.empty(); m_releases.pop_back()) {
        m_releases.back()();
    }
}

void GpuContext::atEnd(std::function<void()> release) {
    const std::scoped_lock lock(m_mutex);
    m_releases.push_back(std::move(release));
}

void GpuContext::check(CUresult result, std::string_view call) const {
    if (result == CUDA_ERROR_OUT_OF_MEMORY || result == CUDA_ERROR_DEVICE_UNAVAILABLE) {
        throw UnavailableError(fmt::format(
            "the GPU is busy: other programs hold its memory, or hold it exclusively ({})", errorText(result)));
    }
    if (result != CUDA_SUCCESS) {
        throw UnavailableError(fmt::format("the driver failed in {} ({})", call, errorText(result)));
    }
}

void GpuContext::checkStop() const {
    if (m_stop.stop_requested()) {
        throw Cancelled();
    }
}

CUmodule GpuContext::compile(const std::string& ptx) {
    checkStop();
    CUmodule module = nullptr;
    const auto unload = WARPFIT_CU(*this, cuModuleUnload).attempt;
    WARPFIT_CU(*this, cuCtxSetCurrent)(m_context);
    WARPFIT_CU(*this, cuModuleLoadData)(&module, ptx.c_str());
    atEnd([=] { unload(module); });
    return module;
}

CUfunction GpuContext::entry(CUmodule module, const std::string& name) const {
    CUfunction found = nullptr;
    WARPFIT_CU(*this, cuModuleGetFunction)(&found, module, name.c_str());
    return found;
}

CUdeviceptr GpuContext::allocate(std::size_t bytes) {
    CUdeviceptr address = 0;
    const auto release = WARPFIT_CU(*this, cuMemFree).attempt;
    WARPFIT_CU(*this, cuMemAlloc)(&address, bytes);
    atEnd([=] { release(address); });
    return address;
}

void* GpuContext::allocatePinned(std::size_t bytes) {
    void* address = nullptr;
    const auto release = WARPFIT_CU(*this, cuMemFreeHost).attempt;
    WARPFIT_CU(*this, cuMemHostAlloc)(&address, bytes, 0);
    atEnd([=] { release(address); });
    return address;
}

double GpuContext::secondsFor(const std::function<void()>& enqueue) {
    checkStop();
    for (CUevent& event : m_events) {
        if (event == nullptr) {
            const auto destroy = WARPFIT_CU(*this, cuEventDestroy).attempt;
            WARPFIT_CU(*this, cuEventCreate)(&event, CU_EVENT_DEFAULT);
            atEnd([destroy, event] { destroy(event); });
        }
    }
    const auto record = WARPFIT_CU(*this, cuEventRecord);
    record(m_events.front(), nullptr);
    enqueue();
    record(m_events.back(), nullptr);
    return secondsBetween(m_events.front(), m_events.back());
}

double GpuContext::secondsBetween(CUevent first, CUevent second) const {
    WARPFIT_CU(*this, cuEventSynchronize)(second);
    float milliseconds = 0;
    // By its first name, since drivers before 12.8 lack the one that cuda.h 13 picks.
    function<decltype(&cuEventElapsedTime)>("cuEventElapsedTime")(&milliseconds, first, second);
    return std::max(static_cast<double>(milliseconds) / 1e3, 1e-6);
}

std::optional<std::string> whyBusy(const Device& device, const DriverLocation& location) {
    constexpr double busyPercent = 10;
    try {
        const Reading reading = GpuMonitor(device, location).read();
        const double percent = reading[Sensor::GpuUtilization].value.value_or(0);
        // Utilisation lags, so it still shows a program that has just ended.
        const bool isEmpty = reading.processes.value && reading.processes.value->empty();
        if (percent >= busyPercent && !isEmpty) {
            return fmt::format("The GPU was busy: other programs kept it at {} % utilisation.", percent);
        }
    } catch (const UnavailableError&) { // NOLINT(bugprone-empty-catch): without NVML, only the kernels can tell
    }
    return std::nullopt;
}

} // namespace warpfit
