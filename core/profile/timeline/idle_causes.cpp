#include "warpfit/profile/timeline/idle_causes.hpp"

#include "warpfit/profile/timeline/coverage.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

// A gap is often caused well before it: a CPU that was held up loses its lead over the GPU, and the launches that
// follow come too late. So each hold-up is a debt that later gaps are charged to, and so is the profiler's own cost.
// docs/benchmarks.md says how the profiler's share was measured.
namespace warpfit {
namespace {

using SpanType = HostSpan::Type;

constexpr std::int64_t queuedGapNs = 3000;
constexpr std::int64_t longestLaunchNs = 500'000;
constexpr std::int64_t tracedLaunchNs = 1500;
constexpr std::int64_t mostProfiledSpanNs = 25'000;
constexpr std::int64_t shortestStartUpNs = 250'000'000;

struct HoldUp {
    const HostSpan* span;
    IdleCause cause;
    std::int64_t debtNs = span->endNs - span->startNs;
};

std::optional<IdleCause> causeOfRange(std::string_view range) {
    const std::string name = lowerCase(range);
    if (containsAny(name,
                    {"dataload", "data_load", "data load", "load_data", "load data", "load_batch", "load batch"})) {
        return IdleCause::DataLoading;
    }
    return containsAny(name, {"dynamo_timed", "frame_compile", "backend_compile"}) ? std::optional(IdleCause::Compiling)
                                                                                   : std::nullopt;
}

/// The part of the CPU's time between launches that PyTorch's profiler adds.
double profilersShareOf(const HostSide& host) {
    if (host.hasStacks()) {
        return 0.55;
    }
    return host.hasShapes() ? 0.5 : 0.4;
}

class IdleExplainer {
public:
    IdleExplainer(std::span<const Launched> events, const HostSide& host, const StepBounds& steps, bool isFromStart)
        : m_events(events), m_host(host), m_steps(steps), m_isFromStart(isFromStart) {
        m_result.launchIdleNs.resize(events.size());
        findHoldUps();
    }

    ExplainedIdle explain() && {
        const std::vector<bool> isStartUp = findStartUp();
        std::int64_t reachedNs = std::min(m_events.front().startNs, m_steps.warmUpFromNs);
        for (std::size_t i = 0; i < m_events.size() && reachedNs < m_steps.toNs; ++i) {
            const Launched& event = m_events[i];
            followHostTo(event);
            if (isStartUp[i] && reachedNs < event.startNs) {
                m_result.leftOutNs += event.startNs - reachedNs;
                m_debts.clear();
            } else {
                explainGap(reachedNs, event.startNs, i);
            }
            reachedNs = std::max(reachedNs, event.endNs);
            // What came before the first launch gives the CPU no lead.
            m_profilersDebtNs = i > 0 ? m_profilersDebtNs : 0;
        }
        if (reachedNs < m_steps.toNs) {
            followHost(m_steps.toNs, 0);
            explainGap(reachedNs, m_steps.toNs, m_events.size());
        }
        for (auto& [key, row] : m_rows) {
            if (row.ns > 0) {
                m_result.idle.push_back(std::move(row));
            }
        }
        return std::move(m_result);
    }

private:
    struct Gap {
        std::int64_t restNs;
        std::int64_t countedNs; ///< What is still to be shared out of its part within the steps.
    };

    /// Gives the calls that are copies from or to pageable memory.
    std::set<const HostSpan*> findOwnSpans() {
        std::set<std::uint32_t> processes;
        std::set<std::uint32_t> threads;
        std::set<const HostSpan*> blockingCopies;
        for (const Launched& event : m_events) {
            processes.insert(event.process);
            if (event.call != nullptr) {
                threads.insert(event.call->thread);
                if (event.copy == CopyKind::PageableUpload || event.copy == CopyKind::PageableDownload) {
                    blockingCopies.insert(event.call);
                }
            }
        }
        for (const HostSpan& span : m_host.spans()) {
            if (span.type == SpanType::Overhead) {
                m_profilersPauses.add(span.startNs, span.endNs);
            } else if (processes.contains(span.process) && (threads.empty() || threads.contains(span.thread))) {
                m_spans.push_back(&span);
            }
        }
        return blockingCopies;
    }

    void findHoldUps() {
        const std::set<const HostSpan*> blockingCopies = findOwnSpans();
        const std::int64_t lastLaunchNs = std::ranges::max(m_events, {}, &Launched::launchNs).launchNs;
        bool hasWaited = false;
        for (const HostSpan* span : m_spans) {
            const auto cause = blockingCopies.contains(span) ? IdleCause::HostWait : causeOf(*span);
            // As the waits that only frame a profile.
            const bool holdsNothingUp = cause == IdleCause::HostWait && (span->endNs < m_events.front().startNs ||
                                                                         (span->startNs > lastLaunchNs && !hasWaited));
            // One within another, as an allocation while compiling, is part of that.
            if (cause && !holdsNothingUp && (m_holdUps.empty() || span->startNs >= m_holdUps.back().span->endNs)) {
                m_holdUps.push_back({span, *cause});
                m_heldUp.add(span->startNs, span->endNs);
                m_hasLoader |= cause == IdleCause::DataLoading;
                hasWaited |= cause == IdleCause::HostWait;
            }
        }
    }

    std::optional<IdleCause> causeOf(const HostSpan& span) {
        switch (span.type) {
        case SpanType::Wait: return IdleCause::HostWait;
        case SpanType::Allocation: return IdleCause::Allocation;
        case SpanType::Compiling: return IdleCause::Compiling;
        case SpanType::Operator:
        case SpanType::Annotation: {
            const auto [place, isNew] = m_causesByName.try_emplace(span.name);
            return place->second = isNew ? causeOfRange(m_host.text(span.name)) : place->second;
        }
        default: return std::nullopt;
        }
    }

    /// Steps leave start-up out by themselves. In a whole run it is the pause before a kernel's first launch, and all
    /// pauses until such a launch in the first quarter. In a trace, which starts later, only a long pause tells.
    [[nodiscard]] std::vector<bool> findStartUp() const {
        std::vector<bool> isStartUp(m_events.size());
        std::set<std::uint32_t> seen;
        std::int64_t reachedNs = m_events.front().startNs;
        std::size_t end = 0;
        for (std::size_t i = 0; i < m_events.size() && m_steps.source == StepSource::Whole; ++i) {
            const Launched& event = m_events[i];
            if (event.isKernel() && seen.insert(event.kernel).second) {
                const bool isAfterLongPause = event.startNs - reachedNs >= shortestStartUpNs && !m_hasLoader;
                isStartUp[i] = m_isFromStart || isAfterLongPause;
                const bool isEarly = m_isFromStart ? seen.size() == 1 || i < m_events.size() / 4 : isAfterLongPause;
                end = isEarly ? i : end;
            }
            reachedNs = event.isKernel() ? std::max(reachedNs, event.endNs) : reachedNs;
        }
        std::fill_n(isStartUp.begin(), end, true);
        return isStartUp;
    }

    void followHostTo(const Launched& event) {
        const bool isNewLaunch = event.correlation == 0 || event.correlation != m_lastCorrelation;
        m_lastCorrelation = event.correlation;
        followHost(event.launchNs, isNewLaunch ? tracedLaunchNs : 0);
    }

    /// Takes on the debts of all that the CPU did until then.
    void followHost(std::int64_t toNs, std::int64_t launchCostNs) {
        m_firstNewSpan = m_nextSpan;
        for (; m_nextHoldUp < m_holdUps.size() && m_holdUps[m_nextHoldUp].span->endNs <= toNs; ++m_nextHoldUp) {
            HoldUp& holdUp = m_holdUps[m_nextHoldUp];
            addProfilersCost(holdUp.span->startNs);
            if (holdUp.cause == IdleCause::HostWait) {
                // A faster CPU would only have waited for longer.
                holdUp.debtNs += std::exchange(m_profilersDebtNs, 0);
                m_lastWait = holdUp.span;
            }
            m_debts.push_back(&holdUp);
            if (m_steps.holds(holdUp.span->endNs)) {
                ++rowOf(holdUp.cause, siteOf(holdUp.span)).count;
            }
        }
        addProfilersCost(toNs);
        m_profilersDebtNs += m_host.hasOperators() ? 0 : launchCostNs;
    }

    void addProfilersCost(std::int64_t toNs) {
        const std::size_t first = m_nextSpan;
        while (m_nextSpan < m_spans.size() && m_spans[m_nextSpan]->startNs <= toNs) {
            ++m_nextSpan;
        }
        if (m_nextSpan > first && m_host.hasOperators()) {
            const std::int64_t fromNs = m_spans[first > 0 ? first - 1 : 0]->startNs;
            const std::int64_t workNs = toNs - fromNs - m_heldUp.within(fromNs, toNs);
            m_profilersDebtNs +=
                std::min(static_cast<std::int64_t>(static_cast<double>(workNs) * profilersShareOf(m_host)),
                         static_cast<std::int64_t>(m_nextSpan - first) * mostProfiledSpanNs);
        }
    }

    [[nodiscard]] CallSite siteOf(const HostSpan* span) const {
        CallSite site = span != nullptr ? m_host.siteOf(*span) : CallSite();
        if (site.operatorName.starts_with("enumerate(DataLoader)")) {
            site.operatorName = contains(site.operatorName, "SingleProcess") ? loaderWithoutWorkers : "DataLoader";
        }
        return site;
    }

    StepIdle& rowOf(IdleCause cause, const CallSite& site) {
        return m_rows.try_emplace({cause, site}, StepIdle{cause, site}).first->second;
    }

    /// Returns what it took.
    std::int64_t charge(Gap& gap, std::int64_t mostNs, IdleCause cause, const CallSite& site = {}) {
        const std::int64_t ns = std::clamp<std::int64_t>(mostNs, 0, gap.restNs);
        gap.restNs -= ns;
        if (const std::int64_t countedNs = std::min(ns, gap.countedNs); countedNs > 0) {
            gap.countedNs -= countedNs;
            rowOf(cause, site).ns += countedNs;
        }
        return ns;
    }

    /// `next` is the event that ends it, or past the last.
    void explainGap(std::int64_t fromNs, std::int64_t toNs, std::size_t next) {
        if (fromNs >= toNs) {
            return;
        }
        const std::int64_t countedFromNs = std::max(fromNs, m_steps.fromNs);
        const std::int64_t countedToNs = std::max(countedFromNs, std::min(toNs, m_steps.toNs));
        const std::int64_t pausedNs = m_profilersPauses.within(countedFromNs, countedToNs);
        m_result.leftOutNs += pausedNs;
        m_result.warmUpPausesNs +=
            m_profilersPauses.within(std::max(fromNs, m_steps.warmUpFromNs), std::min(toNs, m_steps.fromNs));
        Gap gap{toNs - fromNs - m_profilersPauses.within(fromNs, toNs), countedToNs - countedFromNs - pausedNs};
        const Launched* event = next < m_events.size() ? &m_events[next] : nullptr;
        const bool isAmongReadbacks = isAmongDownloads(next);
        charge(gap, isAmongReadbacks ? 0 : queuedGapNs, IdleCause::Queued);
        if (event != nullptr && event->call != nullptr && event->call->endNs <= fromNs) {
            charge(gap, 4 * queuedGapNs, IdleCause::Queued);
            charge(gap, gap.restNs, IdleCause::Other, {std::string(queuedBehindOthers)});
        }
        if (gap.restNs == 0) {
            return;
        }
        m_profilersDebtNs -= charge(gap, m_profilersDebtNs, IdleCause::Profiler);
        chargeHoldUpsWithin(gap, fromNs, toNs);
        if (event != nullptr && event->isUpload() && !m_hasLoader) {
            charge(gap, gap.restNs - longestLaunchNs, IdleCause::DataLoading);
        }
        if (isAmongReadbacks) {
            charge(gap, longestLaunchNs, IdleCause::HostWait, siteOf(m_lastWait));
        }
        chargeDebts(gap, fromNs);
        const std::int64_t countedNs = gap.countedNs;
        charge(gap, longestLaunchNs, IdleCause::LaunchRate);
        if (event != nullptr) {
            m_result.launchIdleNs[next] = countedNs - gap.countedNs;
        }
        if (gap.restNs > 0) {
            charge(gap, gap.restNs, IdleCause::Other, mainWorkBetween(fromNs, toNs, event));
        }
    }

    void chargeHoldUpsWithin(Gap& gap, std::int64_t fromNs, std::int64_t toNs) {
        const auto endOf = [](const HoldUp& holdUp) { return holdUp.span->endNs; };
        for (auto each = std::ranges::upper_bound(m_holdUps, fromNs, {}, endOf);
             each != m_holdUps.end() && each->span->startNs < toNs; ++each) {
            const HostSpan& span = *each->span;
            each->debtNs -=
                charge(gap, std::min(span.endNs, toNs) - std::max(span.startNs, fromNs), each->cause, siteOf(&span));
        }
    }

    /// The latest first. One that is more than a step old would have been made up for.
    void chargeDebts(Gap& gap, std::int64_t fromNs) {
        const std::int64_t stepNs = (m_steps.toNs - m_steps.fromNs) / m_steps.count;
        while (gap.restNs > 0 && !m_debts.empty()) {
            HoldUp& holdUp = *m_debts.back();
            const bool isStale = fromNs - holdUp.span->endNs > stepNs;
            holdUp.debtNs -= isStale ? holdUp.debtNs : charge(gap, holdUp.debtNs, holdUp.cause, siteOf(holdUp.span));
            if (holdUp.debtNs <= 0) {
                m_debts.pop_back();
            }
        }
    }

    /// Values that are read back one by one leave no wait long, and yet all the time between them is their cost.
    [[nodiscard]] bool isAmongDownloads(std::size_t next) const {
        constexpr std::size_t reach = 3;
        const auto before = m_events.first(next).last(std::min(reach, next));
        const auto after = m_events.subspan(next, std::min(reach, m_events.size() - next));
        return m_lastWait != nullptr && std::ranges::any_of(before, &Launched::isDownload) &&
               std::ranges::any_of(after, &Launched::isDownload);
    }

    /// The longest operator or function of the user's within a gap, if it takes much of it. Or else what the
    /// `next` launch was made in.
    [[nodiscard]] CallSite mainWorkBetween(std::int64_t fromNs, std::int64_t toNs, const Launched* next) const {
        const HostSpan* longest = nullptr;
        std::int64_t longestNs = (toNs - fromNs) / 3;
        for (const HostSpan* span : std::span(m_spans).subspan(m_firstNewSpan, m_nextSpan - m_firstNewSpan)) {
            const std::int64_t ns = std::min(span->endNs, toNs) - std::max(span->startNs, fromNs);
            if (ns > longestNs && !m_host.text(span->name).starts_with("ProfilerStep#")) {
                longest = span;
                longestNs = ns;
            }
        }
        if (longest != nullptr || next == nullptr) {
            return siteOf(longest);
        }
        const SpanContext& context = next->context;
        const bool isInOperator =
            context.outerOperator != SpanContext::none && m_host.spans()[context.outerOperator].startNs < fromNs;
        return {std::string(isInOperator ? m_host.nameAt(context.outerOperator) : m_host.text(context.annotation)),
                std::string(m_host.text(context.frame))};
    }

    std::span<const Launched> m_events;
    const HostSide& m_host;
    const StepBounds& m_steps;
    bool m_isFromStart;

    std::vector<const HostSpan*> m_spans; ///< Of the threads that launch on this GPU.
    std::vector<HoldUp> m_holdUps;        ///< In order, and they do not overlap.
    std::unordered_map<TextId, std::optional<IdleCause>> m_causesByName;
    Coverage m_heldUp;
    Coverage m_profilersPauses;
    bool m_hasLoader = false;

    std::size_t m_firstNewSpan = 0; ///< Since the launch before.
    std::size_t m_nextSpan = 0;
    std::size_t m_nextHoldUp = 0;
    std::uint32_t m_lastCorrelation = 0;
    const HostSpan* m_lastWait = nullptr;
    std::vector<HoldUp*> m_debts;
    std::int64_t m_profilersDebtNs = 0;

    std::map<std::pair<IdleCause, CallSite>, StepIdle> m_rows;
    ExplainedIdle m_result;
};

} // namespace

ExplainedIdle explainIdle(std::span<const Launched> events, const HostSide& host, const StepBounds& steps,
                          bool isFromStart) {
    return IdleExplainer(events, host, steps, isFromStart).explain();
}

} // namespace warpfit
