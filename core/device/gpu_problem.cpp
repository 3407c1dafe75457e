#include "warpfit/device/gpu_problem.hpp"

#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <array>

namespace warpfit {
namespace {

struct Wording {
    std::string_view message;
    std::string_view remedy;
};

// In the order of GpuProblemCause.
constexpr auto wordings = std::to_array<Wording>({
    {"Live GPUs are off, because this build was made without the CUDA Toolkit",
     "Install cuda-toolkit from NVIDIA's repository, or Debian's nvidia-cuda-toolkit, and build again."},
    {"The NVIDIA driver's library was not found",
     "If this computer has an NVIDIA GPU, install its driver; start a container with --gpus all."},
    {"The Toolkit's stub libcuda was loaded in place of the driver's",
     "Take the stubs folder out of LD_LIBRARY_PATH and the linker cache."},
    {"The NVIDIA driver is installed but finds no GPU",
     "Check that nvidia-smi lists one, and that the nvidia kernel module is loaded."},
    {"CUDA_VISIBLE_DEVICES leaves no GPU visible", "Unset it, or set it to an index that nvidia-smi -L lists."},
    {"The NVIDIA kernel driver and its library are of different versions",
     "Reboot after a driver update; in a container, remove a cuda-compat library that the host does not match."},
    {"The NVIDIA driver is missing, or older than the CUDA runtime that the program was built with",
     "Update the driver, or build with an older Toolkit; start a container with --gpus all."},
    {"This user may not open the GPU", "Join the group that owns /dev/nvidia* (usually video), and log in again."},
    {"The NVIDIA driver is not ready", "On a system with NVSwitch, start the nvidia-fabricmanager service."},
    {"The NVIDIA driver failed",
     "See what nvidia-smi and dmesg say; after a suspend, reloading the nvidia_uvm module often helps."},
    {"The NVIDIA driver did not answer in time",
     "A GPU may be hung: look for Xid in dmesg, and reboot. Without persistence mode, many GPUs can be slow to start."},
});

} // namespace

GpuProblem gpuProblem(GpuProblemCause cause, std::string_view detail) {
    const Wording& wording = wordings.at(static_cast<std::size_t>(cause));
    return {cause,
            detail.empty() ? fmt::format("{}.", wording.message)
                           : fmt::format("{} ({}).", wording.message, singleLine(detail)),
            std::string(wording.remedy)};
}

// Numbers, not cuda.h's names, so that this also builds without a Toolkit.
GpuProblemCause causeOfError(int code) {
    switch (code) {
    case 34: return GpuProblemCause::StubLibrary;
    case 35: return GpuProblemCause::DriverTooOld;
    case 38: // Before CUDA 10.1.
    case 100: return GpuProblemCause::NoDevice;
    case 800: return GpuProblemCause::NoPermission;
    case 802: return GpuProblemCause::SystemNotReady;
    case 803:
    case 804: return GpuProblemCause::VersionMismatch;
    default: return GpuProblemCause::DriverError;
    }
}

} // namespace warpfit
