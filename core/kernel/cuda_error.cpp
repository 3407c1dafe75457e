#include "warpfit/kernel/cuda_error.hpp"

#include "warpfit/kernel/cuda_error_checks.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace warpfit {
namespace {

constexpr std::string_view inspectMachine = "Run `warpfit-cli host` on that machine, and look for Xid in `dmesg`.";

constexpr std::string_view useSanitizer =
    "Run the program under `compute-sanitizer`, which names the kernel and the line.";

constexpr auto cudaErrorTable = std::to_array<KnownCudaError>({
    {802, "system not yet initialized", "cudaErrorSystemNotReady|CUDA_ERROR_SYSTEM_NOT_READY",
     "On a server with NVSwitch, Fabric Manager is not running, or has not finished starting."
     "|Its version differs from the driver's, as after an update of one of the two."
     "|A virtual machine was given the GPUs without their NVSwitches.",
     "See `systemctl status nvidia-fabricmanager` on the host itself, and start that service in the driver's exact "
     "version. `warpfit-cli host` shows the fabric's state.",
     "nvlink_down", error_checks::fabric},
    {803, "system has unsupported display driver / cuda driver combination",
     "cudaErrorSystemDriverMismatch|CUDA_ERROR_SYSTEM_DRIVER_MISMATCH",
     "The driver was updated, and the old kernel module is still loaded."
     "|A container's cuda-compat library does not match the host's driver.",
     "Reboot. In a container, take /usr/local/cuda/compat out of LD_LIBRARY_PATH and the linker cache."},
    {804, "forward compatibility was attempted on non supported HW",
     "cudaErrorCompatNotSupportedOnDevice|CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE",
     "A container's cuda-compat library is used on a GPU that is not a data-centre one."
     "|The driver was updated, and the old kernel module is still loaded.",
     "Remove the cuda-compat package or update the host's driver, and reboot.", "", error_checks::runtimeVersions},
    {0, "Driver/library version mismatch", "", "The driver was updated, and the old kernel module is still loaded.",
     "Reboot. In a container, remove any NVIDIA driver library that was installed in its image."},
    {0, "NVIDIA-SMI has failed", "",
     "The nvidia kernel module is not built for the running kernel, as after an update of Linux."
     "|Secure Boot refuses a module that is not signed.",
     "See `dkms status` and `dmesg`, and install the module for the running kernel."},
    {0, "GPU has fallen off the bus", "", "The GPU lost power or overheated.|Its slot, riser or board is faulty.",
     "Reboot, and run `warpfit-cli host` under load. If it happens again, have the hardware checked.", "gpu_error"},
    {0, "Failed to initialize NVML: Unknown Error", "",
     "A running container lost its access to the GPUs, as after `systemctl daemon-reload` on its host."
     "|A GPU is lost.",
     "Start the container again. If that does not help, run `warpfit-cli host` outside it.", "gpu_error"},
    {304, "OS call failed or operation not supported on this OS",
     "cudaErrorOperatingSystem|CUDA_ERROR_OPERATING_SYSTEM",
     "A container's or a service's sandbox forbids a call that the driver makes.|The nvidia_uvm module is not loaded.",
     "Run `warpfit-cli host` in the same place and outside it, and compare.", "gpu_error"},
    {35, "CUDA driver version is insufficient for CUDA runtime version",
     "cudaErrorInsufficientDriver|NVIDIA driver on your system is too old",
     "The program was built with a newer major version of CUDA than the driver supports."
     "|There is no driver, as in a container that was started without --gpus all.",
     "Update the driver, or install the build for an older CUDA. `nvidia-smi` shows the newest that the driver "
     "supports.",
     "", error_checks::runtimeVersions},
    {36, "API call is not supported in the installed CUDA driver",
     "cudaErrorCallRequiresNewerDriver|CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER",
     "The program uses a feature that came after this driver.", "Update the driver to the Toolkit's own release."},
    {34, "CUDA driver is a stub library", "cudaErrorStubLibrary|CUDA_ERROR_STUB_LIBRARY",
     "The Toolkit's stub libcuda was loaded in place of the driver's.",
     "Take the stubs folder out of LD_LIBRARY_PATH and the linker cache."},
    {100, "no CUDA-capable device is detected",
     "cudaErrorNoDevice|CUDA_ERROR_NO_DEVICE|No CUDA GPUs are available|Found no NVIDIA driver on your system",
     "CUDA_VISIBLE_DEVICES is empty, or names no GPU."
     "|The container or the job was given no GPU."
     "|The driver is not loaded, or the GPU is lost.",
     "Run `warpfit-cli host` in the same shell, container or job.", "gpu_error", error_checks::gpuCount},
    {101, "invalid device ordinal", "CUDA_ERROR_INVALID_DEVICE",
     "The program asks for a GPU number that it does not have. CUDA_VISIBLE_DEVICES numbers its GPUs again from 0."
     "|More ranks were started on the node than it has GPUs.",
     "Compare the number with `warpfit-cli devices` in the same shell, container or job.", "gpu_error",
     error_checks::gpuCount},
    {46, "CUDA-capable device(s) is/are busy or unavailable",
     "cudaErrorDevicesUnavailable|CUDA_ERROR_DEVICE_UNAVAILABLE|devices are busy or unavailable",
     "The GPU is in exclusive-process mode, and another process has it."
     "|It waits for a reset, or is in MIG mode and has no slice.",
     "See in `nvidia-smi` which process has it, and run `warpfit-cli host`.", "gpu_error", error_checks::computeMode},
    {3, "initialization error",
     "cudaErrorInitializationError|CUDA_ERROR_NOT_INITIALIZED|CUDA driver initialization failed|Cannot re-initialize "
     "CUDA in forked subprocess",
     "The process was forked after its parent had started CUDA, as DataLoader workers are."
     "|The driver is not ready.",
     "Use the spawn start method, or keep CUDA out of the workers. Otherwise run `warpfit-cli host`.", "gpu_error"},
    {999, "unknown error", "cudaErrorUnknown|CUDA_ERROR_UNKNOWN",
     "The nvidia_uvm module is in a bad state, as after a suspend.|A GPU is lost, or needs a reset.",
     "Run `warpfit-cli host`. If it finds nothing, reload nvidia_uvm as root, or reboot.", "gpu_error"},
    {214, "uncorrectable ECC error encountered", "cudaErrorECCUncorrectable|CUDA_ERROR_ECC_UNCORRECTABLE",
     "The GPU's memory is faulty. The program is not the cause.", inspectMachine, "ecc_uncorrectable"},
    {220, "uncorrectable NVLink error detected", "cudaErrorNvlinkUncorrectable|CUDA_ERROR_NVLINK_UNCORRECTABLE",
     "An NVLink or an NVSwitch is faulty.|The GPU at its other end has failed.", inspectMachine, "nvlink_down"},
    {226, "Invalid access of peer GPU memory over nvlink or a hardware error",
     "cudaErrorContained|CUDA_ERROR_CONTAINED",
     "Another rank ended, or freed memory that this one still used.|An NVLink or a GPU is faulty.",
     "Look for the rank that failed first. If there is none, run `warpfit-cli host`.", "nvlink_down"},
    {217, "peer access is not supported between these two devices",
     "cudaErrorPeerAccessUnsupported|CUDA_ERROR_PEER_ACCESS_UNSUPPORTED",
     "The GPUs are GeForce cards without NVLink, or MIG slices.|They are on different NUMA nodes, or a virtual "
     "machine or an IOMMU keeps them apart.",
     "See their path with `warpfit-cli host`. Copy through host memory; for NCCL, set NCCL_P2P_DISABLE=1."},
    {2, "out of memory", "cudaErrorMemoryAllocation|CUDA_ERROR_OUT_OF_MEMORY|RESOURCE_EXHAUSTED: Out of memory",
     "The program needs more than the GPU has.|Another process holds some of it."
     "|In PyTorch, its free memory is in pieces.",
     "See in `nvidia-smi` what else uses it. Use a smaller batch; where PyTorch has much reserved but unallocated, set "
     "PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True.",
     "", error_checks::memory},
    {222, "the provided PTX was compiled with an unsupported toolchain",
     "cudaErrorUnsupportedPtxVersion|CUDA_ERROR_UNSUPPORTED_PTX_VERSION|Unsupported .version",
     "The driver must compile PTX from a newer Toolkit than it knows. It does that where the build has no machine "
     "code for the GPU, or a library compiles at run time.",
     "Update the driver, or build for the GPU's own target, or with an older Toolkit. `warpfit-cli runs-on PATH` "
     "shows what a build needs.",
     "", error_checks::ptxVersions},
    {218, "a PTX JIT compilation failed", "cudaErrorInvalidPtx|CUDA_ERROR_INVALID_PTX",
     "The PTX is for a newer GPU, or uses more shared memory than this one has.|The driver is older than the Toolkit.",
     "Run `ptxas` on the PTX with the GPU's -arch, to see its message.", "", error_checks::ptxVersions},
    {209, "no kernel image is available", "cudaErrorNoKernelImageForDevice|CUDA_ERROR_NO_BINARY_FOR_GPU",
     "A library has neither machine code for this GPU nor PTX that the driver can compile for it.",
     "Run `warpfit-cli runs-on PATH` on the library, wheel or package folder, to see what it runs on and which flags "
     "add the rest.",
     "", error_checks::target},
    {200, "device kernel image is invalid", "cudaErrorInvalidKernelImage|CUDA_ERROR_INVALID_IMAGE",
     "The code is from a newer Toolkit than the driver knows, as when Triton's own ptxas meets an old driver."
     "|A file in a kernel cache is damaged.",
     "Update the driver, or point TRITON_PTXAS_PATH at an older ptxas. Otherwise clear the cache.", "",
     error_checks::runtimeVersions},
    {98, "invalid device function", "cudaErrorInvalidDeviceFunction",
     "The kernel was not built for this GPU.|Parts of the program were built with different Toolkits.",
     "Run `warpfit-cli runs-on PATH` on the program or library.", "", error_checks::target},
    {9, "invalid configuration argument", "cudaErrorInvalidConfiguration",
     "The grid has 0 blocks, as for an empty tensor."
     "|The grid is over 65,535 along y or z, as for a large batch."
     "|A block has more than 1,024 threads, or the grid and the block are swapped.",
     "Print the grid and the block, and try them with `warpfit-cli occupancy --threads N --grid N`. In PyTorch, "
     "CUDA_LAUNCH_BLOCKING=1 shows which call it is.",
     "", error_checks::launchSizes},
    {701, "too many resources requested for launch", "cudaErrorLaunchOutOfResources|CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES",
     "A block's threads need more registers than a block may have.",
     "Run `warpfit-cli kernels PATH --threads N` on the program or library, with the launch's block size, to see which "
     "kernels cannot launch.",
     "", error_checks::registers},
    {720, "too many blocks in cooperative launch",
     "cudaErrorCooperativeLaunchTooLarge|CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE",
     "All blocks of a cooperative launch must be resident at once, and the grid is larger than blocks per SM × SMs."
     "|The grid was sized for a GPU with more SMs, and this is a smaller one, a MIG slice or a share under MPS.",
     "Size the grid from cudaOccupancyMaxActiveBlocksPerMultiprocessor and the SM count. `warpfit-cli kernels PATH "
     "--threads N` gives each kernel's blocks per SM.",
     "", error_checks::cooperativeGrid},
    {912, "cluster misconfiguration", "cudaErrorInvalidClusterSize|CUDA_ERROR_INVALID_CLUSTER_SIZE",
     "The grid is no multiple of the cluster.|The cluster is too large, or is not the one that the kernel was compiled "
     "for.",
     "Try the launch with `warpfit-cli occupancy --cluster N --grid N`.", "", error_checks::clusters},
    {1, "invalid argument", "cudaErrorInvalidValue|CUDA_ERROR_INVALID_VALUE",
     "At a launch: more than 48 KiB of dynamic shared memory without cudaFuncAttributeMaxDynamicSharedMemorySize, or a "
     "block or grid past its limit."
     "|At a copy: a wrong pointer, size or direction.",
     "Find the call with CUDA_LAUNCH_BLOCKING=1, and try a launch with `warpfit-cli occupancy --threads N "
     "--dynamic-shared SIZE`.",
     "", error_checks::sharedMemory},
    {702, "the launch timed out and was terminated", "cudaErrorLaunchTimeout|CUDA_ERROR_LAUNCH_TIMEOUT",
     "The GPU drives a display, whose watchdog ends a kernel after some seconds.|The kernel never ends.",
     "Split the work into shorter launches, or use a GPU that has no display.", "", error_checks::watchdog},
    {700, "an illegal memory access was encountered", "cudaErrorIllegalAddress|CUDA_ERROR_ILLEGAL_ADDRESS",
     "A kernel reads or writes out of bounds, or uses memory that was freed."
     "|If it happens on one GPU only, that GPU may be faulty.",
     useSanitizer, "ecc_uncorrectable"},
    {716, "misaligned address", "cudaErrorMisalignedAddress|CUDA_ERROR_MISALIGNED_ADDRESS",
     "A kernel loads or stores a vector type at an address that is no multiple of its size.", useSanitizer},
    {715, "an illegal instruction was encountered", "cudaErrorIllegalInstruction|CUDA_ERROR_ILLEGAL_INSTRUCTION",
     "A kernel overran its stack, or misused an instruction such as a TMA copy.|If it strikes at random, the GPU may "
     "be faulty.",
     useSanitizer, "gpu_error"},
    {719, "unspecified launch failure", "cudaErrorLaunchFailure|CUDA_ERROR_LAUNCH_FAILED",
     "A kernel met an exception, such as a bad address in shared memory.|The GPU was lost while it ran.",
     "Run the program under `compute-sanitizer`. If it strikes at random, run `warpfit-cli host`.", "gpu_error"},
    {710, "device-side assert triggered", "cudaErrorAssert|CUDA_ERROR_ASSERT",
     "A kernel's own check failed. In PyTorch that is mostly an index or a label out of range.",
     "Read the assertion above the error, and find its call with CUDA_LAUNCH_BLOCKING=1."},
});

std::string withoutBlanks(std::string_view text) {
    std::string squeezed = lowerCase(text);
    std::erase_if(squeezed, [](char each) { return each == ' ' || each == '\t' || each == '\r' || each == '\n'; });
    return squeezed;
}

/// Any program says "out of memory", so a short text counts only just after a word that tells of CUDA.
std::size_t placeOfText(std::string_view squeezed, std::string_view text) {
    constexpr std::size_t shortestTellingBytes = 21;
    constexpr std::size_t reachBytes = 40;
    const std::string wanted = withoutBlanks(text);
    for (auto at = findIn(squeezed, wanted); at != std::string_view::npos; at = findIn(squeezed, wanted, at + 1)) {
        const std::string_view before = squeezed.substr(0, at).substr(at - std::min(at, reachBytes));
        if (text.size() >= shortestTellingBytes || containsAny(before, {"cuda", "cupy"})) {
            return at;
        }
    }
    return std::string_view::npos;
}

/// "CUDA error 802". With the blanks gone, a single digit could as well start the next line.
std::size_t placeOfNumber(std::string_view squeezed, int code) {
    std::size_t place = std::string_view::npos;
    for (const char* words : {"cudaerror", "cudaerror:", "cudaerrorcode", "cudafailure", "cuinitreturned"}) {
        const std::string wanted = fmt::format("{}{}", words, code);
        if (const auto at = findIn(squeezed, wanted);
            code >= 10 && at != std::string_view::npos &&
            squeezed.substr(at + wanted.size()).find_first_of("0123456789") != 0) {
            place = std::min(place, at);
        }
    }
    return place;
}

void checkAgainstHost(const KnownCudaError& known, const Health& health, std::vector<std::string>& checks) {
    for (const ProblemGroup& group : health.problemGroups()) {
        if (group.code == known.problemCode) {
            checks.push_back(
                fmt::format("{} has a problem that fits. {}", health.host.label(), joined(group.evidence, " ")));
            return;
        }
    }
    const auto isSkipped = [&known](const SkippedCheck& skipped) {
        return std::ranges::count(skipped.codes, known.problemCode) > 0;
    };
    if (!known.problemCode.empty() && std::ranges::none_of(health.notChecked, isSkipped)) {
        checks.push_back(fmt::format("{} showed no such fault when it was read.", health.host.label()));
    }
}

} // namespace

std::span<const KnownCudaError> knownCudaErrors() {
    return cudaErrorTable;
}

std::vector<std::size_t> cudaErrorKindsIn(std::string_view text) {
    const std::string squeezed = withoutBlanks(text);
    std::multimap<std::size_t, std::size_t> kindsByPlace;
    for (std::size_t kind = 0; kind < cudaErrorTable.size(); ++kind) {
        const KnownCudaError& known = cudaErrorTable.at(kind);
        std::size_t place = std::min(placeOfText(squeezed, known.text), placeOfNumber(squeezed, known.code));
        for (const std::string_view spelling : split(known.spellings, "|")) {
            place = std::min(place, findIn(squeezed, withoutBlanks(spelling)));
        }
        if (place != std::string::npos) {
            kindsByPlace.emplace(place, kind);
        }
    }
    std::vector<std::size_t> kinds;
    std::size_t endOfLast = 0;
    for (const auto& [place, kind] : kindsByPlace) {
        // "Failed to initialize NVML: Unknown Error" ends in another error's words.
        const std::string words = withoutBlanks(cudaErrorTable.at(kind).text);
        if (place >= endOfLast) {
            kinds.push_back(kind);
            endOfLast = std::string_view(squeezed).substr(place).starts_with(words) ? place + words.size() : place;
        }
    }
    return kinds;
}

std::string ErrorExplanation::oneLine() const {
    return fmt::format("{}. {}{}{} {} {}", title, joined(checks, " "), checks.empty() ? "" : " ",
                       causes.size() > 1 ? "Likely causes:" : "The cause:", joined(causes, " "), nextStep);
}

ErrorExplanation explainError(const CudaError& error, const ErrorSetting& setting) {
    const KnownCudaError& known = cudaErrorTable.at(error.kind);
    const auto causes = split(known.causes, "|");
    ErrorExplanation explanation{.title = fmt::format("\"{}\"", known.text),
                                 .causes = {causes.begin(), causes.end()},
                                 .nextStep = std::string(known.nextStep)};
    if (known.code != 0) {
        explanation.code = known.code;
        explanation.title = fmt::format("CUDA error {}, {}", known.code, explanation.title);
    }
    if (known.check != nullptr) {
        explanation.checks = known.check(error, setting);
    }
    if (setting.health != nullptr) {
        checkAgainstHost(known, *setting.health, explanation.checks);
    }
    return explanation;
}

} // namespace warpfit
