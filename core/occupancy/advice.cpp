#include "warpfit/occupancy/advice.hpp"

#include "warpfit/occupancy/analysis.hpp"
#include "warpfit/occupancy/budget.hpp"
#include "warpfit/occupancy/search.hpp"
#include "warpfit/occupancy/waves.hpp"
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
        add(ifBetter(withStaticThatCompiles(m_launch)));
        add(lowered(&Launch::dynamicSharedBytes, 0));
        add(lowered(&Launch::staticSharedBytes, 0));
        add(lowered(&Launch::sharedPerThreadBytes, 0));
        add(lowered(&Launch::barriers, 1));
        add(ifBetter(withTensorColumnsFor(m_launch, m_now.blocksPerSm + 1)));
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

    /// Makes the static shared memory dynamic, if there is too much of it to compile.
    [[nodiscard]] Launch withStaticThatCompiles(Launch launch) const {
        if (launch.staticSharedBytes > mostStaticSharedBytes(m_limits, launch)) {
            launch.dynamicSharedBytes = launch.fixedSharedBytes();
            launch.staticSharedBytes = 0;
        }
        return launch;
    }

    /// Giving tensor memory up is another kernel, so that is advised only where the device has none.
    [[nodiscard]] Launch withTensorColumnsFor(Launch launch, int blocks) const {
        if (m_limits.tensorColumnsPerSm == 0) {
            launch.tensorColumns.reset();
        } else if (launch.tensorColumns) {
            const int most = budgetFor(m_limits, launch, blocks).tensorColumns.value_or(0);
            launch.tensorColumns = std::min(*launch.tensorColumns, std::max(most, fewestTensorColumns));
        }
        return launch;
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
        trial = withTensorColumnsFor(trial, blocks);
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
        return ifBetter(withStaticThatCompiles(trial));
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

bool isWholeGridResident(const GpuLimits& limits, const Launch& launch) {
    const auto waves = wavesOf(limits, launch);
    return waves && waves->isAllResident();
}

Advice adviceBetween(const GpuLimits& limits, const Launch& launch, const Launch& changed) {
    return {changed, differingInputs(launch, changed), evaluate(limits, changed), changed.registers < launch.registers};
}

std::vector<Advice> adviceFor(const GpuLimits& limits, const Launch& launch) {
    if (isWholeGridResident(limits, launch)) {
        return {};
    }
    std::vector<Launch> suggestions = Advisor(limits, atItsBest(launch)).suggestions();
    if (evaluate(limits, launch).blocksPerSm > 0 && gridProblem(limits, launch)) {
        suggestions = {launch};
    }
    std::vector<Advice> advice;
    for (Launch& suggestion : suggestions) {
        suggestion.grid = nearestValidGrid(limits, suggestion);
        if (launch.tensorColumns == Launch::unknownColumns && suggestion.tensorColumns) {
            suggestion.tensorColumns = Launch::unknownColumns;
        }
        if (!gridProblem(limits, suggestion)) {
            advice.push_back(adviceBetween(limits, launch, suggestion));
        }
    }
    std::ranges::stable_sort(advice, std::greater(),
                             [](const Advice& each) { return each.occupancy.highestFraction(); });
    return advice;
}

std::string changesInWords(std::span<const std::string> phrases) {
    if (phrases.size() < 2) {
        return joined(phrases, "");
    }
    return fmt::format("{} with {}", phrases.front(), listInWords(phrases.subspan(1)));
}

std::string describeChange(const Advice& advice) {
    const auto changes = [&advice](Input input) { return std::ranges::count(advice.changed, input) > 0; };
    const bool isMadeDynamic = changes(Input::StaticShared) && advice.launch.staticSharedBytes == 0 &&
                               advice.launch.dynamicSharedBytes > 0 && changes(Input::DynamicShared);
    std::vector<std::string> phrases;
    for (const Input input : advice.changed) {
        if (!isMadeDynamic || input != Input::StaticShared) {
            phrases.push_back(inputPhrase(advice.launch, input));
        }
        if (isMadeDynamic && input == Input::DynamicShared) {
            phrases.back() += " in place of static";
        }
    }
    return changesInWords(phrases);
}

std::string describeGain(const Advice& advice) {
    return fmt::format("{} ({} block{})", percentText(advice.occupancy), blocksText(advice.occupancy),
                       advice.occupancy.mostBlocksPerSm() == 1 ? "" : "s");
}

std::string describe(const Advice& advice) {
    return fmt::format("{} gives {}", capitalized(describeChange(advice)), describeGain(advice));
}

} // namespace warpfit
