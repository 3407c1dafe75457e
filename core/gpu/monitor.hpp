#pragma once

#include "warpfit/device/device.hpp"
#include "warpfit/device/reading.hpp"
#include "warpfit/gpu/enumerate.hpp"

#include <memory>

namespace warpfit {

/// Reads one live GPU's sensors through NVML, with no CUDA context. Any call can be slow, so keep it off a GUI
/// thread. For a MIG slice, memory and processes are its own, and the rest is its whole GPU's.
class GpuMonitor {
public:
    /// Throws UnavailableError if NVML is missing or does not know the device.
    explicit GpuMonitor(const Device& device, const DriverLocation& location = {});

    [[nodiscard]] Reading read() const;

private:
    struct Session;

    std::shared_ptr<Session> m_session;
};

} // namespace warpfit
