#include "warpfit/profile/timeline/host_side.hpp"

#include "warpfit/support/text.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace warpfit {
namespace {

constexpr std::string_view autogradPrefix = "autograd::engine::evaluate_function";

Phase phaseOfAnnotation(std::string_view annotation) {
    const std::string name = lowerCase(annotation);
    if (contains(name, "optimizer")) {
        return Phase::Optimizer;
    }
    if (contains(name, "backward") == contains(name, "forward")) {
        return Phase::Unknown;
    }
    return contains(name, "backward") ? Phase::Backward : Phase::Forward;
}

} // namespace

HostSide::HostSide(const Timeline& timeline) : m_timeline(timeline), m_contexts(timeline.spans().size()) {
    const std::vector<HostSpan>& all = spans();
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<std::uint32_t>> openByThread;
    std::vector<std::uint32_t>* callers = nullptr;
    for (std::uint32_t place = 0; place < all.size(); ++place) {
        const HostSpan& span = all[place];
        const auto innermostOf = [&](std::vector<std::uint32_t>& open) {
            while (!open.empty() && all[open.back()].endNs < std::max(span.endNs, span.startNs + 1)) {
                open.pop_back();
            }
            return open.empty() ? SpanContext() : m_contexts[open.back()];
        };
        std::vector<std::uint32_t>& open = openByThread[{span.process, span.thread}];
        SpanContext outer = innermostOf(open);
        if (open.empty() && callers != nullptr && text(span.name).starts_with(autogradPrefix)) {
            // Autograd has a thread of its own, while the one that called backward() waits in the user's ranges.
            const SpanContext waiting = innermostOf(*callers);
            outer = {.annotation = waiting.annotation, .frame = waiting.frame};
        }
        m_contexts[place] = within(outer, place);
        if (span.type <= HostSpan::Type::Frame) {
            open.push_back(place);
        } else if (span.correlation != 0) {
            m_calls.push_back({{span.process, span.correlation}, span.startNs, place});
            callers = m_contexts[place].phase != Phase::Backward ? &open : callers;
        }
        m_hasOperators |= span.type == HostSpan::Type::Operator;
        m_hasShapes |= span.operands != 0;
        m_hasStacks |= span.type == HostSpan::Type::Frame;
    }
    std::ranges::sort(m_calls);
}

SpanContext HostSide::within(SpanContext outer, std::uint32_t place) const {
    const HostSpan& span = spans()[place];
    const std::string_view name = text(span.name);
    if (span.type == HostSpan::Type::Frame) {
        outer.frame = span.name;
    } else if (span.type == HostSpan::Type::Annotation) {
        if (!name.starts_with("ProfilerStep#") && !name.starts_with("## Call CompiledFxGraph")) {
            outer.annotation = span.name;
        }
        const Phase phase = phaseOfAnnotation(name);
        outer.phase = phase != Phase::Unknown && outer.innerOperator == SpanContext::none ? phase : outer.phase;
    } else if (span.type == HostSpan::Type::Operator) {
        outer.innerOperator = place;
        if (name.starts_with(autogradPrefix)) {
            outer.phase = Phase::Backward;
        } else if (outer.phase == Phase::Unknown) {
            outer.phase = Phase::Forward;
        }
        if (outer.outerOperator == SpanContext::none && name.starts_with("aten::")) {
            outer.outerOperator = place;
        }
        if (isCountedWhole(name)) {
            outer.wholeOperator = place;
        }
    }
    return outer;
}

const HostSpan* HostSide::callOf(const GpuEvent& event) const {
    const auto calls = std::ranges::equal_range(m_calls, std::pair(event.process, event.correlation), {},
                                                &Call::processAndCorrelation);
    if (calls.empty()) {
        return nullptr;
    }
    // Joined traces repeat their numbers, and the two clocks can disagree.
    const auto later = std::ranges::upper_bound(calls, event.startNs, {}, &Call::startNs);
    return &spans()[(later == calls.begin() ? later : std::prev(later))->place];
}

std::vector<Launched> HostSide::eventsOf(std::uint16_t gpu) const {
    std::vector<Launched> events;
    events.reserve(std::ranges::count(m_timeline.events(), gpu, &GpuEvent::gpu));
    std::optional<std::int64_t> launchNs;
    for (const GpuEvent& event : m_timeline.events()) {
        if (event.gpu != gpu) {
            continue;
        }
        Launched& launched = events.emplace_back(Launched{event, callOf(event)});
        if (launched.call != nullptr) {
            launched.context = m_contexts[launched.call - spans().data()];
            launchNs = launched.call->startNs;
        }
        launched.launchNs = launchNs.value_or(std::numeric_limits<std::int64_t>::min());
    }
    if (!launchNs) {
        for (Launched& event : events) {
            event.launchNs = event.startNs;
        }
    }
    return events;
}

std::string_view HostSide::nameAt(std::uint32_t place) const {
    return place != SpanContext::none ? text(spans()[place].name) : "";
}

CallSite HostSide::siteOf(const HostSpan& span) const {
    const SpanContext& context = m_contexts[&span - spans().data()];
    const std::string_view own = span.type != HostSpan::Type::Frame ? text(span.name) : "";
    return {std::string(context.outerOperator != SpanContext::none ? nameAt(context.outerOperator) : own),
            std::string(text(context.frame))};
}

} // namespace warpfit
