#include "warpfit/profile/timeline/step_bounds.hpp"

#include "warpfit/profile/timeline/repetition.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace warpfit {
namespace {

using Marks = std::vector<const HostSpan*>;
using Boundaries = std::vector<std::int64_t>;

/// Answers what had been launched by some time.
class LaunchOrder {
public:
    explicit LaunchOrder(std::span<const Launched> events) {
        for (const Launched& event : events) {
            m_launchesAndEndsNs.emplace_back(event.launchNs, event.endNs);
        }
        std::ranges::sort(m_launchesAndEndsNs);
        for (std::size_t i = 1; i < m_launchesAndEndsNs.size(); ++i) {
            m_launchesAndEndsNs[i].second = std::max(m_launchesAndEndsNs[i].second, m_launchesAndEndsNs[i - 1].second);
        }
    }

    [[nodiscard]] std::int64_t countBetween(std::int64_t fromNs, std::int64_t toNs) const {
        return countBefore(toNs) - countBefore(fromNs);
    }
    /// When the GPU had finished all that was launched before `ns`, and no earlier than that.
    [[nodiscard]] std::int64_t caughtUpWith(std::int64_t ns) const {
        const std::int64_t count = countBefore(ns);
        return count > 0 ? std::max(ns, m_launchesAndEndsNs[count - 1].second) : ns;
    }

private:
    [[nodiscard]] std::int64_t countBefore(std::int64_t ns) const {
        return std::ranges::lower_bound(m_launchesAndEndsNs, std::pair(ns, INT64_MIN)) - m_launchesAndEndsNs.begin();
    }

    std::vector<std::pair<std::int64_t, std::int64_t>> m_launchesAndEndsNs;
};

/// The name without its number. Empty unless it sounds like a step.
std::string markFamilyOf(std::string_view annotation) {
    std::string name = lowerCase(annotation);
    std::erase_if(name, [](char c) { return c >= '0' && c <= '9'; });
    return containsAny(name, {"step", "iter", "batch"}) && !containsAny(name, {"optim", "norm", "load", "aten::"})
               ? name
               : "";
}

Marks chooseMarks(std::span<const Launched> events, const HostSide& host, const LaunchOrder& launches) {
    std::map<std::string, Marks> families;
    for (const HostSpan& span : host.spans()) {
        if (span.type == HostSpan::Type::Annotation && span.process == events.front().process) {
            Marks& marks = families[markFamilyOf(host.text(span.name))];
            if (marks.empty() || (span.startNs > marks.back()->startNs && span.endNs > marks.back()->endNs)) {
                marks.push_back(&span);
            }
        }
    }
    if (const auto found = families.find("profilerstep#"); found != families.end()) {
        return found->second;
    }
    // A range of another name must hold nearly all the work, or it is only a part of a step.
    Marks best;
    std::int64_t mostLaunches = std::ssize(events) / 2;
    for (const auto& [name, marks] : families) {
        std::int64_t inside = 0;
        for (const HostSpan* mark : marks) {
            inside += launches.countBetween(mark->startNs, mark->endNs);
        }
        if (!name.empty() && marks.size() > 1 && inside > mostLaunches) {
            best = marks;
            mostLaunches = inside;
        }
    }
    return best;
}

Boundaries markedBoundaries(std::span<const Launched> events, const HostSide& host) {
    const LaunchOrder launches(events);
    Marks marks = chooseMarks(events, host, launches);
    const auto launchesIn = [&launches](const HostSpan* mark) {
        return launches.countBetween(mark->startNs, mark->endNs);
    };
    // A schedule, or the profiler's start, can leave marks with little or nothing in them at either end.
    marks.erase(marks.begin(), std::ranges::find_if(marks, launchesIn));
    while (marks.size() > 1 && 2 * launchesIn(marks.back()) * (std::ssize(marks) - 1) <
                                   launches.countBetween(marks.front()->startNs, marks.back()->startNs)) {
        marks.pop_back();
    }
    Boundaries boundaries;
    for (const HostSpan* mark : marks) {
        boundaries.push_back(launches.caughtUpWith(mark->startNs));
    }
    if (!marks.empty()) {
        boundaries.push_back(launches.caughtUpWith(marks.back()->endNs));
    }
    return boundaries;
}

/// One pass through a model repeats its layers, between kernels that no layer has. Steps cross to the host, or change
/// phase.
bool areLayers(std::span<const Launched> events, const Launched& first, const Launched& end) {
    const std::span inside(&first, &end);
    std::set<std::uint32_t> kernels;
    for (const Launched& event : inside) {
        if (event.isUpload() || event.isDownload() ||
            (event.call != nullptr && event.context.phase != first.context.phase)) {
            return false;
        }
        if (event.isKernel()) {
            kernels.insert(event.kernel);
        }
    }
    const auto isForeign = [&kernels](const Launched& event) {
        return event.isKernel() && !kernels.contains(event.kernel);
    };
    return std::any_of(events.data(), &first, isForeign) && std::any_of(&end, events.data() + events.size(), isForeign);
}

Boundaries repeatingBoundaries(std::span<const Launched> events, const HostSide& host) {
    std::vector<const GpuEvent*> shaping;
    for (const Launched& event : events) {
        if (shapesAPattern(event)) {
            shaping.push_back(&event);
        }
    }
    const auto at = [&shaping](std::size_t i) -> const Launched& { return *static_cast<const Launched*>(shaping[i]); };
    const auto operatorAt = [&at](std::size_t i) { return at(i).context.outerOperator; };
    const std::vector<std::size_t> starts = findRepetition(shaping);
    if (starts.empty() || (host.hasOperators() && areLayers(events, at(starts.front()), at(starts.back())))) {
        return {};
    }
    // No operator is cut in two, so that its work counts whole.
    std::size_t lead = 0;
    while (lead < starts.front() && operatorAt(starts.front()) != SpanContext::none &&
           operatorAt(starts.front() - lead - 1) == operatorAt(starts.front())) {
        ++lead;
    }
    Boundaries boundaries;
    for (const std::size_t start : starts) {
        boundaries.push_back(at(start - lead).startNs);
    }
    return boundaries;
}

/// The leading steps that are clearly slower than the usual later one; at most half of all.
std::int64_t countWarmUpSteps(const Boundaries& boundaries) {
    const std::int64_t half = (std::ssize(boundaries) - 1) / 2;
    std::vector<std::int64_t> laterNs;
    for (std::int64_t i = half; i + 1 < std::ssize(boundaries); ++i) {
        laterNs.push_back(boundaries[i + 1] - boundaries[i]);
    }
    const auto usualNs = laterNs.begin() + (std::ssize(laterNs) / 2);
    std::ranges::nth_element(laterNs, usualNs);
    std::int64_t count = 0;
    while (count < half && boundaries[count + 1] - boundaries[count] > *usualNs + (*usualNs / 4)) {
        ++count;
    }
    return count;
}

} // namespace

StepBounds findSteps(std::span<const Launched> events, const HostSide& host) {
    for (const auto& [source, find] :
         {std::pair(StepSource::Marked, &markedBoundaries), {StepSource::Repeating, &repeatingBoundaries}}) {
        if (const Boundaries boundaries = find(events, host); !boundaries.empty()) {
            const std::int64_t warmUp = countWarmUpSteps(boundaries);
            if (boundaries[warmUp] < boundaries.back()) {
                return {source, boundaries[warmUp], boundaries.back(), std::ssize(boundaries) - 1 - warmUp, warmUp};
            }
        }
    }
    return {.fromNs = events.front().startNs, .toNs = std::ranges::max(events, {}, &Launched::endNs).endNs};
}

} // namespace warpfit
