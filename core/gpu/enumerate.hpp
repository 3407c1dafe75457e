#pragma once

#include "warpfit/device/device.hpp"
#include "warpfit/gpu/gpu_problem.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace warpfit {

struct DriverLocation {
    std::string library = "libcuda.so.1";
    /// Checked after a failure, since the driver reports a lack of permission as other errors.
    std::vector<std::filesystem::path> deviceFiles{"/dev/nvidiactl", "/dev/nvidia0", "/dev/nvidia-uvm", "/dev/nvmap"};
};

struct LiveGpus {
    std::vector<Device> devices;
    std::optional<GpuProblem> problem; ///< Set if there are no devices, or if one could not be read.

    /// Throws UnavailableError, with the cause and its remedy, if there is no such GPU.
    [[nodiscard]] const Device& withOrdinal(int ordinal) const;
};

/// Asks the driver for every GPU, without creating a context. It can take seconds, so keep it off a GUI thread.
LiveGpus enumerateGpus(const DriverLocation& location = {});

} // namespace warpfit
