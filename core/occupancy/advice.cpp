#include "warpfit/occupancy/advice.hpp"

#include "warpfit/occupancy/budget.hpp"
#include "warpfit/occupancy/search.hpp"
#include "warpfit/occupancy/waves.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace warpfit {
namespace {

class Advisor {
public:
    Advisor(const GpuLimits& limits, const Launch& launch)
        : m_limits(limits), m_launch(launch), m_now(evaluate(limits, launch)) {}

    [[nodiscard]] std::vector<Launch> suggestions() const {
        std::vector<Launch> found;
        const auto add = [&found](const std::optional<Launch>& launch) {
            if (launch && std::ranges::find(found, *launch) == found.end()) {
                found.push_back(*launch);
            }
        };
        // No kernel runs on zero registers, and __syncthreads() needs a barrier.
        add(lowered(&Launch::registers, 1));
        add(lowered(&Launch::dynamicSharedBytes, 0));
        add(lowered(&Launch::staticSharedBytes, 0));
        add(lowered(&Launch::sharedPerThreadBytes, 0));
        add(lowered(&Launch::barriers, 1));
        add(raisedCarveout());
        add(ifBetter(withClusterFor(m_launch, m_now.blocksPerSm + 1)));
        if (found.empty()) {
            add(fitted(m_launch));
        }
        add(resized([this](const Launch& trial) { return ifBetter(trial); }));
        if (found.empty()) {
            add(resized([this](const Launch& trial) { return fitted(trial); }));
        }
        return found;
    }

private:
    [[nodiscard]] int warps(const Launch& launch) const { return evaluate(m_limits, launch).warpsPerSm(); }

    [[nodiscard]] std::optional<Launch> ifBetter(const Launch& trial) const {
        return warps(trial) > m_now.warpsPerSm() ? std::optional(trial) : std::nullopt;
    }

    [[nodiscard]] std::optional<Launch> lowered(int Launch::* field, int least) const {
        Launch trial = m_launch;
        const auto value = largestWhere(least, m_launch.*field - 1, [&](int candidate) {
            trial.*field = candidate;
            return ifBetter(trial).has_value();
        });
        trial.*field = value.value_or(m_launch.*field);
        return ifBetter(trial);
    }

    [[nodiscard]] std::optional<Launch> raisedCarveout() const {
        Launch trial = m_launch;
        for (int percent = m_launch.carveoutPercent.value_or(100) + 1; percent <= 100; ++percent) {
            trial.carveoutPercent = percent;
            if (ifBetter(trial)) {
                return trial;
            }
        }
        return std::nullopt;
    }

    /// Shrinks or drops a cluster that does not allow `blocks` per SM.
    [[nodiscard]] Launch withClusterFor(Launch launch, int blocks) const {
        const int largest = largestCluster(m_limits, launch);
        if (largest == 0 || blocks > m_limits.maxClusteredBlocksPerSm) {
            launch.cluster.reset();
        } else if (launch.cluster && launch.cluster->count() > largest) {
            launch.cluster = largest;
        }
        return launch;
    }

    /// A larger carve-out costs a kernel less than a smaller tile does, so it is raised as far as that helps.
    [[nodiscard]] std::optional<int> carveoutFor(Launch launch, int blocks) const {
        const auto sharedBudget = [&](int percent) {
            launch.carveoutPercent = percent;
            return std::min<std::int64_t>(launch.sharedBytes(),
                                          budgetFor(m_limits, launch, blocks).sharedBytes.value_or(-1));
        };
        const auto preferred = launch.carveoutPercent;
        if (!preferred) {
            return std::nullopt;
        }
        const std::int64_t most = sharedBudget(100);
        const auto tooSmall = largestWhere(*preferred, 100, [&](int percent) { return sharedBudget(percent) < most; });
        return tooSmall ? *tooSmall + 1 : *preferred;
    }

    /// Cuts whatever keeps `trial`, at its block size, from holding more warps than now.
    [[nodiscard]] std::optional<Launch> fitted(Launch trial) const {
        const int blocks = (m_now.warpsPerSm() / evaluate(m_limits, trial).warpsPerBlock) + 1;
        trial = withClusterFor(trial, blocks);
        trial.carveoutPercent = carveoutFor(trial, blocks);
        const Budget budget = budgetFor(m_limits, trial, blocks);
        if (!budget.registers || !budget.sharedBytes || !budget.barriers) {
            return std::nullopt;
        }
        trial.registers = std::min(trial.registers, *budget.registers);
        trial.barriers = std::min(trial.barriers, *budget.barriers);
        const auto threads = static_cast<int>(trial.threads.count());
        trial.sharedPerThreadBytes = std::min(trial.sharedPerThreadBytes, *budget.sharedBytes / threads);
        trial.setFixedSharedBytes(
            std::min(trial.fixedSharedBytes(), *budget.sharedBytes - (trial.sharedPerThreadBytes * threads)));
        return ifBetter(trial);
    }

    /// The nearest block size in whole warps that `improve` accepts; a tie goes to the higher occupancy.
    template <typename Improve>
    [[nodiscard]] std::optional<Launch> resized(const Improve& improve) const {
        std::optional<Launch> best;
        const auto distance = [this](const Launch& launch) {
            return std::abs(launch.threads.count() - m_launch.threads.count());
        };
        Launch trial = m_launch;
        for (const int threads : candidateBlockSizes(m_limits, m_launch)) {
            trial.threads = threads;
            if (best && distance(trial) > distance(*best)) {
                break;
            }
            const std::optional<Launch> improved = improve(trial);
            if (improved && (!best || distance(*improved) < distance(*best) || warps(*improved) > warps(*best))) {
                best = improved;
            }
        }
        return best;
    }

    const GpuLimits& m_limits;
    Launch m_launch;
    Occupancy m_now;
};

} // namespace

std::vector<Advice> adviceFor(const GpuLimits& limits, const Launch& launch) {
    if (const auto waves = wavesOf(limits, launch); waves && waves->count() == 1) {
        return {};
    }
    std::vector<Launch> suggestions = Advisor(limits, launch).suggestions();
    if (evaluate(limits, launch).blocksPerSm > 0 && gridProblem(limits, launch)) {
        suggestions = {launch};
    }
    std::vector<Advice> advice;
    for (Launch& suggestion : suggestions) {
        suggestion.grid = nearestValidGrid(limits, suggestion);
        advice.push_back({suggestion, differingInputs(launch, suggestion), evaluate(limits, suggestion),
                          suggestion.registers < launch.registers});
    }
    std::ranges::stable_sort(advice, std::greater(), [](const Advice& each) { return each.occupancy.warpsPerSm(); });
    return advice;
}

std::string describeChange(const Advice& advice) {
    std::vector<std::string> phrases;
    phrases.reserve(advice.changed.size());
    for (const Input input : advice.changed) {
        phrases.push_back(inputPhrase(advice.launch, input));
    }
    if (phrases.size() < 2) {
        return joined(phrases, "");
    }
    return fmt::format("{} with {}", phrases.front(), listInWords(std::span(phrases).subspan(1)));
}

std::string describe(const Advice& advice) {
    return fmt::format("{} gives {} ({})", capitalized(describeChange(advice)),
                       formatPercent(advice.occupancy.fraction()), formatCount(advice.occupancy.blocksPerSm, "block"));
}

} // namespace warpfit
