#pragma once

#include "warpfit/gpu/monitor.hpp"

#include <future>

namespace warpfit {

/// Reads several GPUs at once, so that one that hangs holds up no other. Call it from one thread at a time.
class HostMonitor {
public:
    struct Answer {
        std::optional<Reading> reading;
        std::string trouble; ///< Why there is none.
    };

    HostMonitor(const std::vector<Device>& devices, DriverLocation location);

    /// One for each device. A GPU that is late is not asked again until it has answered.
    std::vector<Answer> read(std::chrono::milliseconds patience);

private:
    struct Watched {
        Device device;
        std::shared_ptr<std::optional<GpuMonitor>> monitor = std::make_shared<std::optional<GpuMonitor>>();
        std::future<Answer> pending;
        std::chrono::steady_clock::time_point askedAt;
    };

    std::vector<Watched> m_gpus;
    DriverLocation m_location;
};

} // namespace warpfit
