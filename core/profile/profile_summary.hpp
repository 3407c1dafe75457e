#pragma once

#include "warpfit/kernel/kernel.hpp"
#include "warpfit/occupancy/waves.hpp"
#include "warpfit/profile/kernel_names.hpp"
#include "warpfit/profile/profile.hpp"
#include "warpfit/profile/step_summary.hpp"

namespace warpfit {

enum class Verdict : std::uint8_t {
    Fits,
    CannotLaunch,
    ChosenPerGpu, ///< A library's kernel, on another GPU than it ran on.
    Unknown,      ///< The GPU or a figure is not known, or the GPU is not modelled.
};

/// One shape of a kernel, on the GPU that it is judged on.
struct LaunchSummary {
    LaunchShape shape; ///< With what a build adds.
    CallTally tally;
    std::size_t gpu = 0; ///< The one that it ran on, in ProfileSummary::gpus.
    std::optional<Device> device;
    Verdict verdict = Verdict::Unknown;
    std::optional<Launch> launch; ///< Absent if a figure is missing.
    std::optional<Occupancy> occupancy;
    std::optional<Waves> waves;
    std::optional<GridReach> reach;
    std::optional<double> achievedOccupancy;
    std::optional<Kernel> compiled; ///< Its code, if a build has it.
    bool isJustPastCliff = false;
    /// The blocks per SM at the two ends of what a rounded shared memory size can be, where they differ.
    std::optional<std::pair<int, int>> blocksPerSmRange;
    std::vector<std::string_view> findings; ///< Their codes.
    ReplayPointer replay;                   ///< Null where it is judged on another GPU.
};

struct KernelSummary {
    std::string name;
    std::string shortName;
    KernelOrigin origin = KernelOrigin::Cuda;
    std::vector<std::string> operators; ///< Most time first.
    CallTally tally;
    std::optional<double> share;         ///< Of all kernel time.
    std::optional<double> gpuFill;       ///< GridReach::gpuFill, averaged over its time.
    std::vector<LaunchSummary> launches; ///< Most time first, and never empty.
    std::vector<std::string_view> findings;
    KernelKind kind = KernelKind::Other;
    std::optional<std::int64_t> stepNs; ///< Absent without steps, and for a kernel that ran outside them.
    double stepCalls = 0;
    std::optional<WorkRate> rate;
};

struct Finding {
    std::string_view code;
    std::string_view title; ///< "Small grids"
    std::int64_t affectedNs = 0;
    std::optional<double> share; ///< Of kernel time; for idle time, copies and collectives, of the steps.
    std::string evidence;
    std::string nextStep;
    std::vector<std::size_t> kernels; ///< Places in ProfileSummary::kernels.
    std::string measureWith;          ///< The command that times its advice. Empty if replay cannot, or has.
    std::optional<IdleCause> cause;   ///< Of "gpu_idle".
    /// The most that it could give back in a step, or in the whole of a profile without steps. Findings come by this.
    std::optional<std::int64_t> recoverableNs;
};

/// All that is shown of a profile. Lists come most time first.
struct ProfileSummary {
    std::string profiler;
    CallTally tally;
    std::vector<ProfiledGpu> gpus;
    std::optional<Device> otherDevice; ///< The one that it is judged on, if some launch ran on a different GPU.
    std::vector<Finding> findings;
    std::vector<KernelSummary> kernels;
    std::vector<std::string> notes;
    std::vector<std::string> missing; ///< What could not be read of its files.
    bool isCutToDuration = false;     ///< As in Profile.
    bool mayLackGraphs = false;
    std::optional<StepSummary> steps; ///< Absent where the time between kernels is not known.
    double judgedShare = 0;           ///< Of a step: all but the kernels that have neither a rate nor a finding.
};

/// False for a whole run, whose figures are not those of a step.
inline bool hasSteps(const ProfileSummary& summary) {
    return summary.steps && summary.steps->source != StepSource::Whole;
}

/// With no `device`, each launch is judged on the GPU that it ran on. Where the file names no GPU, `device` is taken
/// to be that one. The kernels of a `build` join by name, and add their stack and barriers.
ProfileSummary summarize(const Profile& profile, const Device* device = nullptr, std::span<const Kernel> build = {});

} // namespace warpfit
