#include "warpfit/record/kept_timeline.hpp"

#include "warpfit/profile/timeline/repetition.hpp"

#include <algorithm>

namespace warpfit {
namespace {

// With their calls, they stay within the values that a JSON document may have.
constexpr std::size_t mostKeptEvents = 120'000;
constexpr std::size_t usualKeptEvents = 20'000;

std::span<const GpuEvent> lastStepsOf(std::span<const GpuEvent> events, std::size_t most) {
    std::size_t wanted = std::min(usualKeptEvents, most);
    if (events.size() <= wanted) {
        return events;
    }
    const std::vector<const GpuEvent*> shaping = patternEventsOf(events);
    if (const std::vector<std::size_t> starts = findRepetition(shaping); !starts.empty()) {
        constexpr std::size_t fewestSteps = 4;
        const GpuEvent* end = shaping[starts.back()] + 1;
        wanted = std::max<std::size_t>(
            wanted, end - shaping[starts[starts.size() - 1 - std::min(fewestSteps, starts.size() - 1)]] + 1);
        events = events.first(end - events.data());
    }
    return events.last(std::min({wanted, most, events.size()}));
}

} // namespace

RecordedTimeline keptPartOf(const Timeline& timeline, std::size_t gpus) {
    RecordedTimeline kept;
    std::int64_t fromNs = latestStartNs;
    std::int64_t toNs = 0;
    for (std::size_t gpu = 0; gpu < gpus; ++gpu) {
        std::vector<GpuEvent> own;
        std::ranges::copy_if(timeline.events(), std::back_inserter(own),
                             [gpu](const GpuEvent& event) { return event.gpu == gpu; });
        for (const GpuEvent& event : lastStepsOf(own, mostKeptEvents / gpus)) {
            kept.events.push_back(event);
            fromNs = std::min(fromNs, event.startNs);
            toNs = std::max(toNs, event.endNs);
        }
    }
    for (const HostSpan& span : timeline.spans()) {
        if (span.endNs >= fromNs && span.startNs <= toNs) {
            kept.calls.push_back({std::string(timeline.text(span.name)), span.process, span.startNs, span.endNs});
        }
    }
    kept.isCut = timeline.isCut() || kept.events.size() < timeline.events().size();
    return kept;
}

} // namespace warpfit
