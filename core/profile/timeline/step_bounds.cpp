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
        m_launches.reserve(events.size());
        for (const Launched& event : events) {
            m_launches.push_back({event.launchNs, event.endNs, static_cast<double>(event.durationNs())});
        }
        std::ranges::sort(m_launches, {}, &Launch::ns);
        for (std::size_t i = 1; i < m_launches.size(); ++i) {
            m_launches[i].endNs = std::max(m_launches[i].endNs, m_launches[i - 1].endNs);
            m_launches[i].workNs += m_launches[i - 1].workNs;
        }
    }

    [[nodiscard]] std::int64_t countBetween(std::int64_t fromNs, std::int64_t toNs) const {
        return countBefore(toNs) - countBefore(fromNs);
    }
    /// The GPU's time for all that was launched before `ns`.
    [[nodiscard]] double workNsBefore(std::int64_t ns) const {
        const std::int64_t count = countBefore(ns);
        return count > 0 ? m_launches[count - 1].workNs : 0;
    }
    /// When the GPU had finished that, and no earlier than `ns`.
    [[nodiscard]] std::int64_t caughtUpWith(std::int64_t ns) const {
        const std::int64_t count = countBefore(ns);
        return count > 0 ? std::max(ns, m_launches[count - 1].endNs) : ns;
    }

private:
    /// The last two include the earlier launches.
    struct Launch {
        std::int64_t ns;
        std::int64_t endNs;
        double workNs;
    };

    [[nodiscard]] std::int64_t countBefore(std::int64_t ns) const {
        return std::ranges::lower_bound(m_launches, ns, {}, &Launch::ns) - m_launches.begin();
    }

    std::vector<Launch> m_launches;
};

/// The name without its number. Empty unless it sounds like a step.
std::string markFamilyOf(std::string_view annotation) {
    std::string name(annotation);
    std::erase_if(name, [](char c) { return (c >= '0' && c <= '9') || c == '#'; });
    const std::string lower = lowerCase(name);
    return containsAny(lower, {"step", "iter", "batch"}) && !containsAny(lower, {"optim", "norm", "load", "aten::"})
               ? std::string(trimmed(name))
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
    if (const auto found = families.find(std::string(scheduledMark)); found != families.end()) {
        return found->second;
    }
    // Ranges of another name must hold most of the work. Of two that hold about as much, the fewer enclose the others.
    Marks best;
    double mostNs = 0;
    for (const auto& [name, marks] : families) {
        double ns = 0;
        for (const HostSpan* mark : marks) {
            ns += launches.workNsBefore(mark->endNs) - launches.workNsBefore(mark->startNs);
        }
        if (!name.empty() && marks.size() > 1 && 2 * ns > launches.workNsBefore(INT64_MAX) &&
            ns > mostNs * (marks.size() < best.size() ? 0.9 : 1.1)) {
            best = marks;
            mostNs = ns;
        }
    }
    return best;
}

/// Gives `family` the marks' name.
Boundaries markedBoundaries(std::span<const Launched> events, const HostSide& host, std::string& family) {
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
    if (marks.empty()) {
        return boundaries;
    }
    family = markFamilyOf(host.text(marks.front()->name));
    // A step runs until the next mark. The last has none, and lacks what lies between the marks, such as loading.
    const std::int64_t endNs = launches.caughtUpWith(marks.back()->endNs);
    if (family == scheduledMark || marks.size() == 1 ||
        endNs - boundaries.back() >= (boundaries.back() - boundaries[marks.size() - 2]) / 20 * 19) {
        boundaries.push_back(endNs);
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

/// Where gradients are accumulated, the rounds are micro-batches, and a step lasts until the optimizer has run.
std::vector<std::size_t> joinedUpToUpdates(const std::vector<std::size_t>& starts,
                                           std::span<const GpuEvent* const> events, NamedKernels& named) {
    const auto updates = [&](const GpuEvent* event) {
        if (!event->isKernel()) {
            return false;
        }
        const KernelTraits& traits = named.traitsOf(event->kernel);
        return traits.kind == KernelKind::Optimizer || traits.isAdamUpdate ||
               static_cast<const Launched*>(event)->context.phase == Phase::Optimizer;
    };
    std::vector<std::size_t> afterUpdates;
    for (std::size_t i = 1; i < starts.size(); ++i) {
        if (std::ranges::any_of(events.subspan(starts[i - 1], starts[i] - starts[i - 1]), updates)) {
            afterUpdates.push_back(starts[i]);
        }
    }
    return afterUpdates.size() > 1 && 2 * afterUpdates.size() <= starts.size() ? afterUpdates : starts;
}

Boundaries repeatingBoundaries(std::span<const Launched> events, const HostSide& host, NamedKernels& named) {
    const std::vector<const GpuEvent*> shaping = patternEventsOf(events);
    const auto at = [&shaping](std::size_t i) -> const Launched& { return *static_cast<const Launched*>(shaping[i]); };
    const auto operatorAt = [&at](std::size_t i) { return at(i).context.outerOperator; };
    const std::vector<std::size_t> starts = joinedUpToUpdates(findRepetition(shaping), shaping, named);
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

StepBounds findSteps(std::span<const Launched> events, const HostSide& host, NamedKernels& named) {
    std::string mark;
    Boundaries boundaries = markedBoundaries(events, host, mark);
    if (boundaries.empty()) {
        boundaries = repeatingBoundaries(events, host, named);
    }
    if (const std::int64_t warmUp = boundaries.empty() ? 0 : countWarmUpSteps(boundaries);
        !boundaries.empty() && boundaries[warmUp] < boundaries.back()) {
        return {.source = mark.empty() ? StepSource::Repeating : StepSource::Marked,
                .fromNs = boundaries[warmUp],
                .toNs = boundaries.back(),
                .count = std::ssize(boundaries) - 1 - warmUp,
                .warmUpSteps = warmUp,
                .warmUpFromNs = boundaries.front(),
                .mark = mark};
    }
    return {.fromNs = events.front().startNs, .toNs = std::ranges::max(events, {}, &Launched::endNs).endNs};
}

} // namespace warpfit
