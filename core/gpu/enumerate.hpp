#pragma once

#include "warpfit/device/gpu_problem.hpp"
#include "warpfit/device/host.hpp"

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace warpfit {

struct DriverLocation {
    std::string library = "libcuda.so.1";
    std::string nvmlLibrary = "libnvidia-ml.so.1"; ///< Empty leaves NVML's facts out.
    /// Checked after a failure, since the driver reports a lack of permission as other errors.
    std::vector<std::filesystem::path> deviceFiles{"/dev/nvidiactl", "/dev/nvidia0", "/dev/nvidia-uvm", "/dev/nvmap"};
    /// How long to wait for CUDA, and then for NVML. A single GPU gets half as long.
    std::chrono::milliseconds nvmlPatience{10'000};
    std::filesystem::path sysfs = "/sys";
};

struct LiveGpus {
    std::vector<Device> devices;       ///< Those that CUDA numbers.
    std::optional<GpuProblem> problem; ///< Set if there are none, or if one could not be read.
    /// Those that only NVML lists: hidden ones, and GPUs that are split into MIG slices.
    std::vector<Device> otherDevices;
    std::vector<PeerAccess> peers;
    std::optional<std::string> nvmlProblem; ///< Why the devices lack NVML's facts.
    /// Only from inspectGpus(): the boards with their readings, the wiring, and what kept either from being read.
    Host machine;

    /// Throws UnavailableError, with the cause and its remedy, if there is no such GPU.
    [[nodiscard]] const Device& withOrdinal(int ordinal) const;
    /// All of them, under this computer's name and the present time.
    [[nodiscard]] Host host() const;
};

/// Asks the driver for every GPU, without creating a context. It can take seconds, so keep it off a GUI thread.
LiveGpus enumerateGpus(const DriverLocation& location = {});

/// Also reads each board's health and the wiring. A GPU or driver that does not answer in time is left behind on a
/// thread, and is noted in the result.
LiveGpus inspectGpus(const DriverLocation& location = {});

/// Either of those from a child process, unless this one has started the driver. A program that has started it cannot
/// use CUDA after a fork, can abort at exit if it loads PyTorch's profiler later, and cannot end while one of its
/// threads hangs in the driver. Throws UnavailableError.
LiveGpus askApart(LiveGpus (*ask)(const DriverLocation&), const DriverLocation& location = {});

} // namespace warpfit
