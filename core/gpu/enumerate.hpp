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
    /// How long enumeration waits for NVML once CUDA has answered.
    std::chrono::milliseconds nvmlPatience{10'000};
};

struct LiveGpus {
    std::vector<Device> devices;       ///< Those that CUDA numbers.
    std::optional<GpuProblem> problem; ///< Set if there are none, or if one could not be read.
    /// Those that only NVML lists: hidden ones, and GPUs that are split into MIG slices.
    std::vector<Device> otherDevices;
    std::vector<PeerAccess> peers;
    std::optional<std::string> nvmlProblem; ///< Why the devices lack NVML's facts.

    /// Throws UnavailableError, with the cause and its remedy, if there is no such GPU.
    [[nodiscard]] const Device& withOrdinal(int ordinal) const;
    /// All of them, under this computer's name and the present time.
    [[nodiscard]] Host host() const;
};

/// Asks the driver for every GPU, without creating a context. It can take seconds, so keep it off a GUI thread.
LiveGpus enumerateGpus(const DriverLocation& location = {});

/// The same from a child process, unless this one has started the driver. A program that has started it cannot use CUDA
/// after a fork, and can abort at exit if it loads PyTorch's profiler later. Throws UnavailableError.
LiveGpus enumerateGpusApart();

} // namespace warpfit
