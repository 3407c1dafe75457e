#include "warpfit/profile/step_diff.hpp"

#include "warpfit/profile/profile_text.hpp"
#include "warpfit/profile/step_text.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace warpfit {
namespace {

/// A pattern can be a layer in one profile and a model in the other. Then the kernels of both run more often in one.
bool areLikeSteps(const ProfileSummary& before, const ProfileSummary& after) {
    std::map<std::string_view, double> callsByName;
    for (const KernelSummary& kernel : before.kernels) {
        callsByName[kernel.name] = kernel.stepCalls;
    }
    std::int64_t balanceNs = 0;
    for (const KernelSummary& kernel : after.kernels) {
        if (const double calls = callsByName[kernel.name]; calls > 0 && kernel.stepCalls > 0) {
            const bool agrees = std::max(calls, kernel.stepCalls) < 1.5 * std::min(calls, kernel.stepCalls);
            balanceNs += kernel.stepNs.value_or(0) * (agrees ? 1 : -1);
        }
    }
    return balanceNs >= 0;
}

class ChangeList {
public:
    void add(const std::string& key, const std::string& label, std::int64_t PartChange::* side, std::int64_t ns) {
        m_changes.try_emplace(key, PartChange{key, label}).first->second.*side += ns;
    }

    [[nodiscard]] std::vector<PartChange> sorted() const {
        std::vector<PartChange> changes;
        changes.reserve(m_changes.size());
        for (const auto& [key, change] : m_changes) {
            changes.push_back(change);
        }
        std::ranges::stable_sort(changes, std::greater(),
                                 [](const PartChange& change) { return std::abs(change.growthNs()); });
        return changes;
    }

private:
    std::map<std::string, PartChange> m_changes;
};

/// The first few that moved the same way as the step, and by a good part as much.
std::string mainChanges(std::span<const PartChange> changes, std::int64_t growthNs) {
    std::vector<std::string> words;
    for (const PartChange& change : changes) {
        if (words.size() < 3 && (change.growthNs() > 0) == (growthNs > 0) &&
            std::abs(change.growthNs()) > std::abs(growthNs) / 8) {
            words.push_back(fmt::format("{} ({})", change.label, changeText(change)));
        }
    }
    return listInWords(words);
}

} // namespace

std::optional<StepChange> diffSteps(const ProfileSummary& before, const ProfileSummary& after) {
    if (!before.steps || !after.steps) {
        return std::nullopt;
    }
    const StepSource source = std::max(before.steps->source, after.steps->source);
    if (source == StepSource::Whole || (source == StepSource::Repeating && !areLikeSteps(before, after))) {
        return std::nullopt;
    }
    ChangeList parts;
    ChangeList operators;
    const bool haveOperators =
        !before.steps->groupsBy(Grouping::Operator).empty() && !after.steps->groupsBy(Grouping::Operator).empty();
    for (const auto& [steps, side] :
         {std::pair(&*before.steps, &PartChange::beforeNs), {&*after.steps, &PartChange::afterNs}}) {
        for (const StepPart& part : steps->parts) {
            parts.add(partKey(part), partLabel(part), side, part.ns);
        }
        for (const WorkGroup& group :
             haveOperators ? std::span(steps->groupsBy(Grouping::Operator)) : std::span<const WorkGroup>()) {
            operators.add(group.name, group.name, side, group.stepNs);
        }
    }
    return StepChange{before.steps->time.elapsedNs(),
                      after.steps->time.elapsedNs(),
                      source,
                      before.steps->count,
                      after.steps->count,
                      parts.sorted(),
                      operators.sorted()};
}

std::string headline(const StepChange& change) {
    return fmt::format("A step: {} → {} ({})", formatDuration(change.beforeNs), formatDuration(change.afterNs),
                       growthText(static_cast<double>(change.beforeNs), static_cast<double>(change.afterNs)));
}

std::string explanation(const StepChange& change) {
    const std::int64_t growthNs = change.afterNs - change.beforeNs;
    if (std::abs(growthNs) <= change.beforeNs / 100) {
        return "The steps take the same time, within 1 %.";
    }
    const std::string parts = mainChanges(change.parts, growthNs);
    const std::string operators = mainChanges(change.operators, growthNs);
    return fmt::format(
        "{}{}", parts.empty() ? "The change is spread over many parts." : fmt::format("The change is in {}.", parts),
        operators.empty() ? "" : fmt::format(" By operator, it is in {}.", operators));
}

std::string changeText(const PartChange& change) {
    const std::int64_t ns = change.growthNs();
    return ns == 0 ? "same" : signedDurationText(ns);
}

} // namespace warpfit
