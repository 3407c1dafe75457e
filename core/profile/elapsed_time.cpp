#include "warpfit/profile/elapsed_time.hpp"

#include <algorithm>
#include <cmath>

namespace warpfit {
namespace {

using Basis = ElapsedChange::Basis;

/// "Nsight Systems" for both its database and its CSV.
std::string_view toolOf(std::string_view profiler) {
    return profiler.substr(0, profiler.find(' ', profiler.find(' ') + 1));
}

bool ranOnLikeGpus(const ProfileSummary& before, const ProfileSummary& after) {
    return std::ranges::is_permutation(before.gpus, after.gpus, isSameModel, &ProfiledGpu::device,
                                       &ProfiledGpu::device);
}

/// The most on any GPU; absent unless each has it.
template <typename Figure>
std::optional<double> slowestOf(const ProfileSummary& summary, const Figure& nsOf) {
    double mostNs = 0;
    for (const ProfiledGpu& gpu : summary.gpus) {
        const std::optional<double> ns = nsOf(gpu);
        if (!ns) {
            return std::nullopt;
        }
        mostNs = std::max(mostNs, *ns);
    }
    return mostNs > 0 ? std::optional(mostNs) : std::nullopt;
}

std::optional<double> stepNsOf(const ProfiledGpu& gpu) {
    // Other marks, a repeating pattern and a guess at warm-up can all leave out what grew, so no gate rests on them.
    if (!gpu.steps || gpu.steps->mark != scheduledMark) {
        return std::nullopt;
    }
    const StepProfile& steps = *gpu.steps;
    return static_cast<double>(steps.time.elapsedNs() + steps.warmUpNs) /
           static_cast<double>(steps.count + steps.warmUpSteps);
}

std::optional<double> spanNsOf(const ProfiledGpu& gpu) {
    return gpu.activity ? std::optional(static_cast<double>(gpu.activity->spanNs)) : std::nullopt;
}

std::optional<double> withStartUpNsOf(const ProfiledGpu& gpu) {
    return gpu.activity
               ? std::optional(static_cast<double>(gpu.activity->spanNs) + static_cast<double>(gpu.activity->leftOutNs))
               : std::nullopt;
}

std::optional<double> withCopiesNsOf(const ProfiledGpu& gpu) {
    return gpu.activity
               ? std::optional(static_cast<double>(gpu.activity->busyNs) + static_cast<double>(gpu.activity->copiesNs))
               : std::nullopt;
}

std::optional<double> busyNsOf(const ProfiledGpu& gpu) {
    return gpu.activity ? std::optional(static_cast<double>(gpu.activity->busyNs)) : std::nullopt;
}

std::optional<double> kernelsNsOf(const ProfiledGpu& gpu) {
    return static_cast<double>(gpu.tally.totalNs);
}

/// The kernels that both ran, each with the ratio of its calls and its part of their time.
class SharedKernels {
public:
    explicit SharedKernels(const ProfileDiff& diff) {
        for (const TimeChange& kernel : diff.kernels) {
            if (kernel.before.calls > 0 && kernel.after.calls > 0) {
                m_ratiosAndNs.emplace_back(static_cast<double>(kernel.after.calls) /
                                               static_cast<double>(kernel.before.calls),
                                           static_cast<double>(kernel.before.totalNs));
                m_beforeNs += m_ratiosAndNs.back().second;
                m_afterNs += static_cast<double>(kernel.after.totalNs);
            }
        }
        std::ranges::sort(m_ratiosAndNs);
    }

    /// Two different programs may still share a fill or a copy.
    [[nodiscard]] bool areEnough(const ProfileSummary& before, const ProfileSummary& after) const {
        constexpr double leastShare = 0.1;
        return !m_ratiosAndNs.empty() &&
               (m_ratiosAndNs.size() * 2 >= std::min(before.kernels.size(), after.kernels.size()) ||
                m_beforeNs >= leastShare * static_cast<double>(before.tally.totalNs) ||
                m_afterNs >= leastShare * static_cast<double>(after.tally.totalNs));
    }

    /// The median by time, so that set-up kernels, which run once in any run, do not decide it.
    [[nodiscard]] double workRatio() const {
        double passedNs = 0;
        for (const auto& [ratio, ns] : m_ratiosAndNs) {
            passedNs += ns;
            if (passedNs * 2 >= m_beforeNs) {
                return ratio;
            }
        }
        return 1;
    }

    /// Whether most of their time is in kernels whose calls changed so. A run that is cut off ends within a step.
    [[nodiscard]] bool agreeOn(double workRatio) const {
        constexpr double tolerance = 0.1;
        constexpr double leastShare = 0.75;
        double agreeingNs = 0;
        for (const auto& [ratio, ns] : m_ratiosAndNs) {
            agreeingNs += std::abs((ratio / workRatio) - 1) <= tolerance ? ns : 0;
        }
        return agreeingNs >= leastShare * m_beforeNs;
    }

private:
    std::vector<std::pair<double, double>> m_ratiosAndNs;
    double m_beforeNs = 0;
    double m_afterNs = 0;
};

std::vector<std::string> howTheyAreUnlike(const ProfileSummary& before, const ProfileSummary& after,
                                          const SharedKernels& shared) {
    std::vector<std::string> ways;
    if (after.gpus.size() < before.gpus.size()) {
        ways.emplace_back("the new profile has fewer GPUs; a rank's file may be missing");
    } else if (!ranOnLikeGpus(before, after)) {
        ways.emplace_back("the two did not run on the same kind and number of GPUs, as far as the files say");
    }
    if (toolOf(before.profiler) != toolOf(after.profiler)) {
        ways.emplace_back("they come from different profilers, which time and spell kernels differently");
    } else if (!shared.areEnough(before, after)) {
        ways.emplace_back("they have no kernel in common, or next to none");
    }
    return ways;
}

} // namespace

void compareElapsed(const ProfileSummary& before, const ProfileSummary& after, ProfileDiff& diff) {
    if (before.tally.calls == 0 || after.tally.calls == 0) {
        return;
    }
    const SharedKernels shared(diff);
    diff.obstacles = howTheyAreUnlike(before, after, shared);
    diff.areAlike = diff.obstacles.empty();
    // Start-up is the program's own time, unlike a profiler's pauses.
    const auto runNsOf = before.profiler == ownRecording ? &withStartUpNsOf : &spanNsOf;
    for (const auto& [basis, nsOf] :
         {std::pair(Basis::Step, &stepNsOf), {Basis::Run, runNsOf}, {Basis::Kernels, &kernelsNsOf}}) {
        const auto beforeNs = slowestOf(before, nsOf);
        const auto afterNs = slowestOf(after, nsOf);
        if (beforeNs && afterNs && !diff.elapsed) {
            diff.elapsed = {basis, *beforeNs, *afterNs, basis == Basis::Step ? 1 : shared.workRatio()};
        }
    }
    if (!diff.elapsed) {
        diff.obstacles.emplace_back("one of them has no time");
        return;
    }
    ElapsedChange& elapsed = *diff.elapsed;
    if (elapsed.basis == Basis::Run) {
        const auto ratioOf = [&](const auto& nsOf) {
            return slowestOf(after, nsOf).value_or(1) / slowestOf(before, nsOf).value_or(1);
        };
        elapsed.busyRatio = ratioOf(busyNsOf);
        elapsed.withCopiesRatio = ratioOf(withCopiesNsOf);
        elapsed.steadyRatio = ratioOf(spanNsOf);
    }
    if (before.mayLackGraphs || after.mayLackGraphs) {
        diff.obstacles.emplace_back("the CSV of nsys may lack CUDA graphs; compare the .sqlite files");
    } else if (elapsed.basis == Basis::Kernels && !before.profiler.starts_with("Nsight Compute")) {
        diff.obstacles.emplace_back("start times are missing, so the time between kernels is unknown");
    }
    if (!before.isCutToDuration && !after.isCutToDuration) {
        return;
    }
    if (diff.areAlike && shared.agreeOn(elapsed.workRatio)) {
        elapsed.basis = Basis::Calls;
        elapsed.afterNs /= elapsed.workRatio;
        elapsed.withCopiesRatio /= elapsed.workRatio;
        elapsed.steadyRatio /= elapsed.workRatio;
        elapsed.busyRatio = elapsed.busyRatio.value_or(0) / elapsed.workRatio;
    } else {
        diff.elapsed.reset();
        diff.obstacles.emplace_back("--duration cut the runs off, and their calls do not tell how much work each did");
    }
}

} // namespace warpfit
