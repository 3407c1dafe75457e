#pragma once

#include "warpfit/build/gate.hpp"
#include "warpfit/workload/kernel_list.hpp"

namespace warpfit {

struct ProfileDiff;

/// What may not get worse.
struct DiffGate {
    std::vector<BuildCheck> checks;
    std::optional<double> tolerancePercent; ///< With it, time is checked too.

    [[nodiscard]] bool isEmpty() const { return checks.empty() && !tolerancePercent; }
};

struct WorkloadDiff {
    KernelListPointer before;
    KernelListPointer after;
    std::vector<KernelChange> changes;
    std::shared_ptr<const ProfileDiff> times; ///< Null unless both have a profile.

    DiffGate gate;
    bool hasWorseKernel = false; ///< By one of the gate's checks.
    bool hasTimeGrown = false;
    std::vector<std::string> unchecked; ///< The gate passes only if this is empty too.

    /// False if one side gave nothing. There are then no changes, and `unchecked` names the files.
    [[nodiscard]] bool hasBothSides() const { return !before->build->roots.empty() && !after->build->roots.empty(); }
};

using WorkloadDiffPointer = std::shared_ptr<const WorkloadDiff>;

/// The kernels alone. Both lists must be for the same device and choice of launch.
WorkloadDiffPointer compareKernels(KernelListPointer before, KernelListPointer after);

/// Also their times, if both have a profile, and the gate's verdict.
WorkloadDiffPointer compareWorkloads(KernelListPointer before, KernelListPointer after, DiffGate gate = {});

} // namespace warpfit
