#include "warpfit/profile/findings.hpp"

#include "warpfit/support/containers.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>

namespace warpfit {
namespace {

double judgedShareOf(const ProfileSummary& summary, const JudgedStep& step, const std::vector<bool>& claimed,
                     std::span<const Finding> onLaunches) {
    std::vector<bool> hasLaunchFinding(summary.kernels.size());
    for (const Finding& finding : onLaunches) {
        for (const std::size_t place : finding.kernels) {
            hasLaunchFinding[place] = true;
        }
    }
    double unjudgedNs = 0;
    for (std::size_t i = 0; i < claimed.size(); ++i) {
        const JudgedStep::Row& row = step.rows()[i];
        const bool isJudged = claimed[i] || hasLaunchFinding[row.kernel] || (row.rate && row.rate->shareOfPeak) ||
                              row.work->kind == KernelKind::Communication;
        unjudgedNs += isJudged ? 0 : static_cast<double>(row.work->ns);
    }
    const TimeSplit& time = step.profile().time;
    // Kernels that overlap add up to more than the GPU's time.
    unjudgedNs = std::min(unjudgedNs, static_cast<double>(time.kernelsNs)) +
                 (summary.mayLackGraphs ? static_cast<double>(time.idleNs) : 0);
    return time.elapsedNs() > 0 ? 1 - (unjudgedNs / static_cast<double>(time.elapsedNs())) : 0;
}

} // namespace

std::optional<Activity> totalActivity(std::span<const ProfiledGpu> gpus) {
    std::optional<Activity> total;
    for (const ProfiledGpu& gpu : gpus) {
        if (gpu.activity) {
            total = total.value_or(Activity()) += *gpu.activity;
        }
    }
    return total;
}

bool ranPytorch(const ProfileSummary& summary) {
    const auto isPytorchs = [](const KernelSummary& kernel) { return contains(kernel.name, "at::native::"); };
    return summary.profiler == pytorchTrace || std::ranges::any_of(summary.kernels, isPytorchs);
}

void addFindings(ProfileSummary& summary, const JudgedStep& step) {
    std::vector<bool> claimed(step.rows().size());
    std::vector<Finding> findings = findingsOnWork(summary, step, claimed);
    std::vector<Finding> more = findingsOnGaps(summary, step, claimed);
    moveOnto(findings, more);
    for (const Finding& finding : findings) {
        for (const std::size_t place : finding.kernels) {
            for (LaunchSummary& launch : summary.kernels[place].launches) {
                launch.findings.push_back(finding.code);
            }
        }
    }
    more = findingsOnLaunches(summary);
    summary.judgedShare = judgedShareOf(summary, step, claimed, more);
    moveOnto(findings, more);
    // What cannot launch comes before all that is only slow.
    std::ranges::stable_sort(findings, std::greater(), [](const Finding& finding) {
        return std::pair(finding.code == "cannot_launch", finding.recoverableNs);
    });
    for (const Finding& finding : findings) {
        for (const std::size_t place : finding.kernels) {
            summary.kernels[place].findings.push_back(finding.code);
        }
    }
    summary.findings = std::move(findings);
}

} // namespace warpfit
