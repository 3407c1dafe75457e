#include "warpfit/profile/timeline/step_analysis.hpp"

#include "warpfit/profile/timeline/coverage.hpp"
#include "warpfit/profile/timeline/idle_causes.hpp"
#include "warpfit/profile/timeline/step_work.hpp"

#include <algorithm>
#include <map>

namespace warpfit {
namespace {

void addCopies(std::span<const Launched> events, const HostSide& host, const StepBounds& steps, const Coverage& kernels,
               StepProfile& profile) {
    std::map<std::pair<CopyKind, CallSite>, StepCopies> rows;
    std::int64_t reachedNs = steps.fromNs;
    for (const Launched& event : events) {
        if (event.copy == CopyKind::OnDevice || !steps.holds(event.startNs)) {
            continue;
        }
        const std::int64_t fromNs = std::max(reachedNs, event.startNs);
        reachedNs = std::max(fromNs, std::min(event.endNs, steps.toNs));
        const std::int64_t exposedNs = reachedNs - fromNs - kernels.within(fromNs, reachedNs);
        // The trouble with a few values is their wait, and no way of copying them is faster.
        if (constexpr std::int64_t fewestBytes = 16'384; event.size > 0 && event.size < fewestBytes) {
            profile.readbacksNs += event.isDownload() ? exposedNs : 0;
            continue;
        }
        const CallSite site = event.call != nullptr ? host.siteOf(*event.call) : CallSite();
        StepCopies& row = rows.try_emplace({event.copy, site}, StepCopies{event.copy, site}).first->second;
        ++row.count;
        row.bytes += event.size;
        row.ns += event.durationNs();
        row.exposedNs += exposedNs;
    }
    for (auto& [key, row] : rows) {
        profile.copies.push_back(std::move(row));
    }
}

void addBusyTime(std::span<const Launched> events, const HostSide& host, const StepBounds& steps, NamedKernels& named,
                 StepProfile& profile) {
    Coverage compute;
    Coverage kernels;
    Coverage all;
    for (const Launched& event : events) {
        all.add(event.startNs, event.endNs);
        if (event.isKernel()) {
            kernels.add(event.startNs, event.endNs);
            if (named.traitsOf(event.kernel).kind != KernelKind::Communication) {
                compute.add(event.startNs, event.endNs);
            }
        }
    }
    TimeSplit& time = profile.time;
    time.kernelsNs = compute.within(steps.fromNs, steps.toNs);
    time.communicationNs = kernels.within(steps.fromNs, steps.toNs) - time.kernelsNs;
    time.copiesNs = all.within(steps.fromNs, steps.toNs) - time.kernelsNs - time.communicationNs;
    addCopies(events, host, steps, kernels, profile);
}

} // namespace

StepProfilePointer analyzeSteps(const Timeline& timeline, const HostSide& host, std::uint16_t gpu, NamedKernels& named,
                                bool isFromStart) {
    const std::vector<Launched> events = host.eventsOf(gpu);
    if (std::ranges::none_of(events, &Launched::isKernel)) {
        return nullptr;
    }
    // Only a damaged file has times so far apart, and their sums could overflow.
    const auto [firstNs, lastNs] =
        std::minmax({events.front().startNs, events.back().startNs,
                     host.spans().empty() ? events.front().startNs : host.spans().front().startNs,
                     host.spans().empty() ? events.front().startNs : host.spans().back().startNs});
    if (lastNs - firstNs > longestCallNs) {
        return nullptr;
    }
    const StepBounds steps = findSteps(events, host, named);
    ExplainedIdle explained = explainIdle(events, host, steps, isFromStart && !timeline.isCut());
    StepProfile profile{.source = steps.source,
                        .mark = steps.mark,
                        .count = steps.count,
                        .warmUpSteps = steps.warmUpSteps,
                        .warmUpNs = steps.fromNs - steps.warmUpFromNs - explained.warmUpPausesNs,
                        .leftOutNs = explained.leftOutNs,
                        .idle = std::move(explained.idle),
                        .hasShapes = host.hasShapes()};
    for (const StepIdle& idle : profile.idle) {
        profile.time.idleNs += idle.ns;
    }
    addBusyTime(events, host, steps, named, profile);
    addWork(events, explained.launchIdleNs, host, steps, named, profile);
    return profile.work.empty() ? nullptr : std::make_shared<const StepProfile>(std::move(profile));
}

} // namespace warpfit
