#pragma once

#include "warpfit/build/build_flags.hpp"
#include "warpfit/build/code_survey.hpp"
#include "warpfit/device/host.hpp"
#include "warpfit/kernel/kernel_fit.hpp"

#include <memory>

// Whether a build's code loads and launches on some GPUs.
namespace warpfit {

struct AskedGpu {
    Device device;
    std::optional<Driver> driver = Driver::of(device);
    std::string host;              ///< Empty unless it is one of a fleet.
    bool isDriverSupposed = false; ///< The user named it, so it may not know the GPU.
};

/// `devices` includes those of `hosts`, in their order. They get their host's name and driver.
std::vector<AskedGpu> gpusOf(std::span<const Device> devices, std::span<const Host> hosts = {});
/// Replaces each one's own driver, if there is a `driver`.
void supposeDriver(std::span<AskedGpu> gpus, const std::optional<Driver>& driver);

/// One GPU for each capability that is in wide use and that today's Toolkit compiles for.
std::vector<Device> commonGpus();

enum class CodeVerdict : std::uint8_t { Native, Jit, Partial, NoCode };

/// "native", "jit", "partial" or "no_code".
std::string_view codeVerdictKey(CodeVerdict verdict);

struct DriverNeed {
    CudaLevel cuda;
    std::string cause; ///< "PTX 8.7"
};

/// What a GPU makes of one group of modules.
struct GroupLoading {
    const CodeImage* image = nullptr; ///< Null without code.
    bool isTooNew = false;            ///< For the driver.
    bool isInDoubt = false;           ///< It crosses between a Jetson and a desktop GPU.
    bool isSpare = false;             ///< A library keeps it for other GPUs, and has other code for this one.
};

struct BlockedKernel {
    const Kernel* kernel = nullptr;
    int threads = 0;
    std::string code; ///< Of the note that prevents the launch.
    std::string reason;
};

/// The result for GPUs of one model with one driver.
struct GpuOutcome {
    AskedGpu gpu;                       ///< The first of them.
    std::vector<std::size_t> members;   ///< In RunsOn::gpus.
    std::optional<CodeVerdict> verdict; ///< Of the code, whatever the driver. Absent for an unknown capability.
    std::vector<GroupLoading> groups;   ///< As in the survey.

    std::int64_t nativeModules = 0;
    std::int64_t jitModules = 0;
    std::int64_t modulesWithoutCode = 0;
    std::int64_t modulesTooNew = 0;

    std::optional<DriverNeed> driverNeed; ///< The greatest.
    bool isDriverInDoubt = false;         ///< One is given, but it or the code is too new to tell.
    /// The last branch that supports the GPU, if the driver, or the one that the code needs, is later.
    std::optional<int> droppedAfterBranch;
    std::optional<std::string> caveat; ///< For code that is in doubt.

    std::vector<BlockedKernel> blocked;
    std::int64_t modulesNotLaunchChecked = 0;
    std::optional<int> assumedThreads; ///< If some kernel's block size is not known.

    [[nodiscard]] std::int64_t modulesThatLoad() const {
        return droppedAfterBranch ? 0 : nativeModules + jitModules - modulesTooNew;
    }
    [[nodiscard]] bool hasFault() const {
        return modulesWithoutCode > 0 || modulesTooNew > 0 || droppedAfterBranch || !blocked.empty();
    }
    [[nodiscard]] bool isInDoubt() const { return !verdict || caveat || isDriverInDoubt; }
    /// For some kernels at least.
    [[nodiscard]] bool isLaunchChecked() const {
        return !blocked.empty() || modulesNotLaunchChecked < nativeModules + jitModules + modulesWithoutCode;
    }
    /// "RTX 4090", "H100 PCIe on node7#0" or "16 × H100 PCIe".
    [[nodiscard]] std::string label() const;
};

struct RunsOn {
    std::shared_ptr<const CodeSurvey> survey; ///< The outcomes point into it.
    std::vector<AskedGpu> gpus;
    std::vector<GpuOutcome> outcomes;
    std::vector<std::size_t> outcomeOfGpu;
    /// Gives every GPU machine code. Absent if each has it, or if only Triton's is missing.
    std::optional<BuildFlags> remedy;
};

RunsOn judgeRunsOn(std::shared_ptr<const CodeSurvey> survey, std::vector<AskedGpu> gpus,
                   const LaunchChoice& choice = {});

struct RunsOnChecks {
    bool noCode = false; ///< So does a driver that is too old for the code, or too new for the GPU.
    bool jit = false;
    bool launch = false;
};

struct RunsOnGate {
    std::vector<std::string> failures;
    std::vector<std::string> unchecked;
};

RunsOnGate applyChecks(const RunsOn& runs, const RunsOnChecks& checks);

} // namespace warpfit
