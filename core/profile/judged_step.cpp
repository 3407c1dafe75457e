#include "warpfit/profile/judged_step.hpp"

#include "warpfit/profile/findings.hpp"
#include "warpfit/profile/step_text.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <unordered_map>

namespace warpfit {
namespace {

/// The key with most time.
template <typename Key>
Key longestIn(const std::map<Key, std::int64_t>& nsByKey) {
    return nsByKey.empty() ? Key()
                           : std::ranges::max_element(nsByKey, {}, [](const auto& each) { return each.second; })->first;
}

/// A collective ends for all ranks at once, so the one that comes last spends least time in it.
std::optional<std::size_t> waitedForOf(std::span<const ProfiledGpu> gpus) {
    std::vector<std::pair<std::int64_t, std::size_t>> collectivesNs;
    for (std::size_t gpu = 0; gpu < gpus.size(); ++gpu) {
        std::int64_t ns = 0;
        for (const StepWork& row : gpus[gpu].steps ? std::span(gpus[gpu].steps->work) : std::span<const StepWork>()) {
            ns += row.kind == KernelKind::Communication ? row.ns : 0;
        }
        if (ns > 0) {
            collectivesNs.emplace_back(ns / gpus[gpu].steps->count, gpu);
        }
    }
    if (collectivesNs.size() < 2) {
        return std::nullopt;
    }
    std::ranges::sort(collectivesNs);
    const auto [leastNs, gpu] = collectivesNs.front();
    const StepProfile& steps = *gpus[gpu].steps;
    const std::int64_t waitNs = collectivesNs[collectivesNs.size() / 2].first - leastNs;
    return waitNs > steps.time.elapsedNs() / steps.count / 50 ? std::optional(gpu) : std::nullopt;
}

/// Collectives do not count, as they are longest for those who wait.
std::size_t busiestOf(std::span<const ProfiledGpu> gpus) {
    const auto workOf = [](const ProfiledGpu& gpu) {
        return std::pair(gpu.steps != nullptr,
                         gpu.steps ? gpu.steps->time.kernelsNs / gpu.steps->count : gpu.tally.totalNs);
    };
    return std::ranges::max_element(gpus, {}, workOf) - gpus.begin();
}

StepProfile wholeWithoutTimeline(const ProfileSummary& summary) {
    StepProfile whole;
    for (const KernelSummary& kernel : summary.kernels) {
        const KernelTraits traits = traitsOfKernel(kernel.name);
        whole.work.push_back({.kernel = whole.kernelNames.size(),
                              .kind = traits.kind,
                              .pattern = traits.isFormatChange ? WorkPattern::LayoutConversion : WorkPattern::None,
                              .calls = kernel.tally.calls,
                              .ns = kernel.tally.totalNs});
        whole.kernelNames.push_back(kernel.name);
    }
    whole.time.kernelsNs = summary.tally.totalNs;
    if (const auto activity = totalActivity(summary.gpus)) {
        const std::int64_t gapsNs = activity->spanNs - activity->busyNs;
        const std::int64_t copiesNs = std::min(activity->copiesNs, gapsNs);
        const std::int64_t pausesNs = std::min(activity->longPausesNs, gapsNs - copiesNs);
        whole.time = {.kernelsNs = activity->busyNs, .copiesNs = copiesNs, .idleNs = gapsNs - copiesNs};
        whole.leftOutNs = activity->leftOutNs;
        whole.idle = {{.cause = IdleCause::Other, .ns = pausesNs},
                      {.cause = IdleCause::LaunchRate, .ns = gapsNs - copiesNs - pausesNs}};
    }
    return whole;
}

} // namespace

std::int64_t StepSummary::idleNs(IdleCause cause) const {
    const auto found = std::ranges::find_if(parts, [cause](const StepPart& part) {
        return part.category == StepPart::Category::Idle && part.cause == cause;
    });
    return found != parts.end() ? found->ns : 0;
}

JudgedStep::JudgedStep(const ProfileSummary& summary, const std::optional<Device>& assumed)
    : m_waitedFor(waitedForOf(summary.gpus)), m_gpu(m_waitedFor.value_or(busiestOf(summary.gpus))),
      m_peaks(assumed || summary.gpus.empty() ? assumed : summary.gpus[m_gpu].device),
      m_profile(summary.gpus.empty() ? nullptr : summary.gpus[m_gpu].steps) {
    if (!m_profile) {
        m_profile = std::make_shared<const StepProfile>(wholeWithoutTimeline(summary));
    }
    std::unordered_map<std::string_view, std::size_t> placesByName;
    for (const KernelSummary& kernel : summary.kernels) {
        placesByName.emplace(kernel.name, placesByName.size());
    }
    std::ranges::transform(m_profile->kernelNames, std::back_inserter(m_traits), traitsOfKernel);
    for (const StepWork& work : m_profile->work) {
        if (const auto place = placesByName.find(m_profile->kernelNames[work.kernel]); place != placesByName.end()) {
            RateSum sum;
            sum.add(work, m_traits[work.kernel], m_peaks);
            m_rows.push_back({&work, &m_traits[work.kernel], place->second, sum.rate()});
            m_workNs += work.ns;
        }
    }
}

std::int64_t JudgedStep::perStep(double ns) const {
    return std::llround(ns / static_cast<double>(m_profile->count));
}

WorkGroup JudgedStep::groupOf(std::span<const Row* const> rows) const {
    RateSum sum;
    std::int64_t ns = 0;
    std::int64_t calls = 0;
    std::map<KernelKind, std::int64_t> nsByKind;
    std::map<std::string_view, std::int64_t> nsBySource;
    std::map<std::size_t, std::int64_t> nsByKernel;
    for (const Row* row : rows) {
        const StepWork& work = *row->work;
        sum.add(work, *row->traits, m_peaks);
        ns += work.ns;
        calls += work.calls;
        nsByKind[work.kind] += work.ns;
        nsBySource[work.site.source] += work.ns;
        nsByKernel[row->kernel] += work.ns;
    }
    WorkGroup group{.source = std::string(longestIn(nsBySource)),
                    .kind = longestIn(nsByKind),
                    .stepNs = perStep(ns),
                    .stepCalls = static_cast<double>(calls) / static_cast<double>(m_profile->count),
                    .share = m_workNs > 0 ? static_cast<double>(ns) / static_cast<double>(m_workNs) : 0,
                    .rate = sum.rate()};
    for (const auto& [kernel, kernelNs] : nsByKernel) {
        group.kernels.push_back(kernel);
    }
    std::ranges::stable_sort(group.kernels, std::greater(),
                             [&nsByKernel](std::size_t kernel) { return nsByKernel[kernel]; });
    return group;
}

std::vector<WorkGroup> JudgedStep::groupsBy(Grouping grouping) const {
    std::map<std::pair<std::string_view, std::string_view>, std::vector<const Row*>> rowsByName;
    for (const Row& row : m_rows) {
        const StepWork& work = *row.work;
        if (grouping == Grouping::Operator) {
            rowsByName[{work.site.operatorName, work.cost ? std::string_view(work.cost->shapes) : ""}].push_back(&row);
        } else {
            rowsByName[{grouping == Grouping::Phase ? phaseName(work.phase) : work.annotation, ""}].push_back(&row);
        }
    }
    std::vector<WorkGroup> groups;
    if (rowsByName.empty() || rowsByName.rbegin()->first.first.empty()) {
        return groups;
    }
    for (const auto& [name, rows] : rowsByName) {
        WorkGroup& group = groups.emplace_back(groupOf(rows));
        group.name = name.first.empty() ? "(none)" : name.first;
        group.shapes = name.second;
        if (grouping == Grouping::Operator && !name.first.empty()) {
            group.stepCalls =
                std::accumulate(rows.begin(), rows.end(), 0.0,
                                [](double all, const Row* row) { return all + row->work->operatorCalls; }) /
                static_cast<double>(m_profile->count);
        }
    }
    std::ranges::stable_sort(groups, std::greater(), &WorkGroup::stepNs);
    return groups;
}

std::vector<StepPart> JudgedStep::parts() const {
    using Category = StepPart::Category;
    const TimeSplit& time = m_profile->time;
    std::map<KernelKind, double> nsByKind;
    double allNs = 0;
    for (const Row& row : m_rows) {
        if (row.work->kind != KernelKind::Communication || !m_hasTimeline) {
            nsByKind[row.work->kind] += static_cast<double>(row.work->ns);
            allNs += static_cast<double>(row.work->ns);
        }
    }
    std::vector<StepPart> parts{{.category = Category::Communication, .ns = perStep(time.communicationNs)},
                                {.category = Category::Copies, .ns = perStep(time.copiesNs)}};
    // Kernels that overlap share their time. What rounding leaves goes to the last kind.
    std::int64_t restNs = perStep(time.kernelsNs);
    for (const auto& [kind, ns] : nsByKind) {
        const auto shareNs =
            static_cast<std::int64_t>(static_cast<double>(perStep(time.kernelsNs)) * ns / std::max(allNs, 1.0));
        restNs -= parts.emplace_back(StepPart{.category = Category::Kernels, .kind = kind, .ns = shareNs}).ns;
    }
    (nsByKind.empty() ? parts.emplace_back(StepPart{Category::Kernels}) : parts.back()).ns += restNs;
    std::map<IdleCause, std::map<CallSite, std::int64_t>> nsBySite;
    for (const StepIdle& idle : m_profile->idle) {
        nsBySite[idle.cause][idle.site] += idle.ns;
    }
    std::int64_t earlierNs = 0;
    for (const auto& [cause, sites] : nsBySite) {
        const std::int64_t untilNs =
            std::accumulate(sites.begin(), sites.end(), earlierNs,
                            [](std::int64_t all, const auto& site) { return all + site.second; });
        parts.push_back({.category = Category::Idle,
                         .cause = cause,
                         .ns = perStep(untilNs) - perStep(earlierNs),
                         .site = longestIn(sites)});
        earlierNs = untilNs;
    }
    std::erase_if(parts, [](const StepPart& part) { return part.ns <= 0; });
    std::ranges::stable_sort(parts, {}, [](const StepPart& part) { return std::pair(part.category, -part.ns); });
    return parts;
}

void JudgedStep::describe(ProfileSummary& summary) const {
    std::vector<std::vector<const Row*>> rowsByKernel(summary.kernels.size());
    for (const Row& row : m_rows) {
        rowsByKernel[row.kernel].push_back(&row);
    }
    const bool knowsGaps = m_hasTimeline || totalActivity(summary.gpus);
    for (std::size_t place = 0; KernelSummary & kernel : summary.kernels) {
        if (const std::vector<const Row*>& rows = rowsByKernel[place++]; rows.empty()) {
            kernel.kind = traitsOfKernel(kernel.name).kind;
        } else {
            const WorkGroup all = groupOf(rows);
            kernel.kind = all.kind;
            kernel.rate = all.rate;
            kernel.stepCalls = all.stepCalls;
            kernel.stepNs = knowsGaps ? std::optional(all.stepNs) : std::nullopt;
        }
    }
    if (knowsGaps) {
        const TimeSplit& time = m_profile->time;
        StepSummary& steps =
            summary.steps.emplace(StepSummary{.source = m_profile->source,
                                              .count = m_profile->count,
                                              .gpu = m_gpu,
                                              .isWaitedFor = m_waitedFor.has_value(),
                                              .time = {perStep(time.kernelsNs), perStep(time.communicationNs),
                                                       perStep(time.copiesNs), perStep(time.idleNs)},
                                              .parts = parts(),
                                              .device = m_peaks.device()});
        std::ranges::transform(groupings, steps.groups.begin(), std::bind_front(&JudgedStep::groupsBy, this));
    }
}

} // namespace warpfit
