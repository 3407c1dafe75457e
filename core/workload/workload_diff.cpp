#include "warpfit/workload/workload_diff.hpp"

#include "warpfit/profile/profile_diff.hpp"
#include "warpfit/support/containers.hpp"

#include <algorithm>

namespace warpfit {
namespace {

WorkloadDiff diffOfKernels(KernelListPointer before, KernelListPointer after) {
    WorkloadDiff diff{std::move(before), std::move(after)};
    if (diff.hasBothSides()) {
        diff.changes = diffBuilds(diff.before->view(), diff.after->view(), diff.after->isForOneDevice);
    }
    for (const KernelList* side : {diff.before.get(), diff.after.get()}) {
        std::ranges::move(side->workload->unreadParts(), std::back_inserter(diff.unchecked));
    }
    return diff;
}

void applyGate(WorkloadDiff& diff) {
    const DiffGate& gate = diff.gate;
    if (!gate.checks.empty()) {
        std::ranges::move(uncheckedParts(*diff.before, *diff.after, diff.after->choice, gate.checks),
                          std::back_inserter(diff.unchecked));
        diff.hasWorseKernel = std::ranges::any_of(gate.checks, [&diff](const BuildCheck& check) {
            return std::ranges::any_of(diff.changes, check.regressed);
        });
    }
    if (gate.tolerancePercent) {
        TimeVerdict verdict = judgeTime(diff.times.get(), diff.before->workload->isWhole(),
                                        diff.after->workload->isWhole(), *gate.tolerancePercent);
        diff.hasTimeGrown = verdict.grew;
        moveOnto(diff.unchecked, verdict.unchecked);
    }
}

} // namespace

WorkloadDiffPointer compareKernels(KernelListPointer before, KernelListPointer after) {
    return std::make_shared<const WorkloadDiff>(diffOfKernels(std::move(before), std::move(after)));
}

WorkloadDiffPointer compareWorkloads(KernelListPointer before, KernelListPointer after, DiffGate gate) {
    WorkloadDiff diff = diffOfKernels(std::move(before), std::move(after));
    diff.gate = std::move(gate);
    if (const auto &olds = diff.before->workload->profile, &news = diff.after->workload->profile; olds && news) {
        diff.times = std::make_shared<const ProfileDiff>(diffProfiles(summarize(*olds), summarize(*news)));
    }
    if (diff.hasBothSides()) {
        applyGate(diff);
    }
    return std::make_shared<const WorkloadDiff>(std::move(diff));
}

} // namespace warpfit
