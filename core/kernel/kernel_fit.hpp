#pragma once

#include "warpfit/kernel/kernel.hpp"
#include "warpfit/kernel/kernel_run.hpp"
#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/occupancy/occupancy.hpp"

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace warpfit {

/// How the user's launch meets what a file says.
struct LaunchChoice {
    Launch launch;                  ///< Fills in whatever the file does not say.
    std::vector<Input> overrides;   ///< These inputs of `launch` win over the file too.
    bool vouchesForThreads = false; ///< Its block size is that of kernels whose file gives none, and no guess.

    bool operator==(const LaunchChoice&) const = default;
};

enum class ThreadsSource : std::uint8_t { Recorded, LaunchBound, User };

/// "recorded", "launch_bound" or "user".
std::string_view threadsSourceKey(ThreadsSource source);

/// The kernel's resources and bounds. Its block size is the recorded one, else its launch bound, else the choice's.
Launch launchOf(const Kernel& kernel, const LaunchChoice& choice = {}, const KernelRun* run = nullptr);

/// The same without a recorded grid, for asking what an SM has room for.
Launch launchOnOneSm(const Kernel& kernel, const LaunchChoice& choice, const KernelRun* run);

/// Absent unless Triton or a profile says.
std::optional<int> dynamicSharedBytesOf(const Kernel& kernel, const KernelRun* run);

/// The driver gives one limit on a block for both registers and __launch_bounds__. It is a bound if registers allow
/// more.
std::optional<int> launchBoundBehind(int maxThreadsPerBlock, const Kernel& kernel);

/// Whether at most 4 registers or 1 KiB less would fit another block.
bool isJustPastCliff(const GpuLimits& limits, Launch launch);

/// How one kernel fits on an SM.
struct KernelFit {
    int threads = 0;
    ThreadsSource threadsSource = ThreadsSource::User;
    std::optional<Occupancy> occupancy; ///< Absent if the architecture is unknown or not modelled.
    bool isJustPastCliff = false;
    std::optional<double> reachableOccupancy; ///< Absent without a grid or an SM count.
    bool wasRefused = false;                  ///< By its own error message, with no device to judge it on.
    std::optional<Device> device;             ///< The one that it is judged on.
    KernelRunPointer run;

    [[nodiscard]] bool cannotLaunch() const { return occupancy ? occupancy->blocksPerSm == 0 : wasRefused; }
    /// Whether unknown tensor columns leave it anywhere from fraction() to highestFraction().
    [[nodiscard]] bool isRange() const { return occupancy && occupancy->isRange(); }
    [[nodiscard]] std::optional<double> highestFraction() const {
        return occupancy ? std::optional(occupancy->highestFraction()) : std::nullopt;
    }
    [[nodiscard]] std::optional<double> fraction() const {
        return occupancy ? std::optional(occupancy->fraction()) : std::nullopt;
    }
};

/// Whether neither its file nor the user says how large its blocks are.
bool isBlockSizeAssumed(const KernelFit& fit, const LaunchChoice& choice);

/// Tries kernels at every block size. It remembers the last device's limits, which take long to work out.
class BlockSizeTrials {
public:
    /// The occupancy with blocks of 1, 2, 3 … warps; 0 where it cannot launch. Empty if the device is not modelled.
    std::vector<double> occupanciesOf(const Kernel& kernel, const KernelFit& fit, const LaunchChoice& choice);

private:
    std::optional<Device> m_device;
    std::optional<GpuLimits> m_limits;
};

/// What a profile knows of some kernels.
struct ProfiledRuns {
    std::vector<KernelRunPointer> byKernel; ///< Empty if it has none of them.
    std::vector<Device> gpus;
};

/// One fit for each kernel, on `device`. With none, each is on the GPU that it ran on, else on a profiled GPU that
/// would load its code, else on its own architecture.
std::vector<KernelFit> fitKernels(std::span<const Kernel> kernels, const Device* device,
                                  const LaunchChoice& choice = {}, const ProfiledRuns& runs = {});

/// Why the kernel cannot launch as it was fitted, and where it would fit. Empty if it can.
std::vector<std::string> whyItCannotLaunch(const Kernel& kernel, const KernelFit& fit, const LaunchChoice& choice = {});

/// What a reader of the kernel's figures should know, as sentences.
std::vector<std::string> remarksOn(const Kernel& kernel, const KernelRun* run = nullptr);

} // namespace warpfit
