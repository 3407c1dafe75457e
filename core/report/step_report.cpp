#include "warpfit/report/step_report.hpp"

#include "warpfit/documents/recorded_members.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/profile/step_text.hpp"
#include "warpfit/report/json_rows.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

/// Smaller parts of a step are summed up in text.
constexpr std::int64_t finestPartOfStep = 200;

std::span<const WorkGroup> groupsOf(const ProfileSummary& summary, Grouping grouping) {
    return summary.steps ? std::span(summary.steps->groupsBy(grouping)) : std::span<const WorkGroup>();
}

JsonValue workGroupJson(const WorkGroup& group, Grouping grouping) {
    return {{"by", groupingKey(grouping)},
            {"name", group.name},
            {"shapes", textOrNull(group.shapes)},
            {"source", textOrNull(sourceText(group.source))},
            {"kind", kindKey(group.kind)},
            {"step_ns", group.stepNs},
            {"step_calls", group.stepCalls},
            {"share", group.share},
            {"flops", orNull(group.rate, &WorkRate::flops)},
            {"bytes", orNull(group.rate, &WorkRate::bytes)},
            {"share_of_peak", group.rate ? orNull(group.rate->shareOfPeak) : JsonValue()}};
}

} // namespace

Prose stepProse(const ProfileSummary& summary) {
    if (!summary.steps || summary.steps->parts.empty()) {
        return {};
    }
    const std::int64_t elapsedNs = summary.steps->time.elapsedNs();
    Table table{{"Time", "Share", hasSteps(summary) ? "Part of a step" : "Part of the run"}};
    const auto add = [&](std::int64_t ns, const std::string& label) {
        table.rows.push_back(
            {formatDuration(ns), shareText(static_cast<double>(ns) / static_cast<double>(elapsedNs)), label});
    };
    std::int64_t smallNs = 0;
    for (const StepPart& part : summary.steps->parts) {
        if (const std::string site = siteText(part.site); part.ns >= elapsedNs / finestPartOfStep) {
            add(part.ns, partLabel(part) + (site.empty() ? "" : fmt::format(" ({})", site)));
        } else {
            smallNs += part.ns;
        }
    }
    if (smallNs > 0) {
        add(smallNs, "smaller parts");
    }
    std::vector<std::string> lines = describeSteps(summary);
    if (hasSteps(summary)) {
        lines.push_back(fmt::format("In all, kernels ran for {}.", totalsText(summary)));
    }
    return {rowsOf(std::move(table)), Paragraph{std::move(lines)}};
}

JsonValue stepsJson(const ProfileSummary& summary) {
    if (!summary.steps) {
        return {};
    }
    const StepSummary& steps = *summary.steps;
    JsonValue parts = JsonValue::array();
    for (const StepPart& part : steps.parts) {
        parts.push_back({{"part", partKey(part)},
                         {"step_ns", part.ns},
                         {"operator", textOrNull(part.site.operatorName)},
                         {"source", textOrNull(sourceText(part.site.source))}});
    }
    return {{"count", steps.count},
            {"source", sourceKey(steps.source)},
            {"elapsed_ns", steps.time.elapsedNs()},
            {"kernels_ns", steps.time.kernelsNs},
            {"communication_ns", steps.time.communicationNs},
            {"copies_ns", steps.time.copiesNs},
            {"idle_ns", steps.time.idleNs},
            {"profiler_ns", steps.idleNs(IdleCause::Profiler)},
            {"gpu", steps.gpu},
            {"is_waited_for", steps.isWaitedFor},
            {"notes", describeSteps(summary)},
            {"parts", std::move(parts)}};
}

Prose groupProse(const ProfileSummary& summary, Grouping grouping, std::size_t top) {
    const std::span<const WorkGroup> groups = groupsOf(summary, grouping);
    if (groups.empty()) {
        return {Paragraph{{fmt::format(
            "The profile has no {}s. {}", groupingKey(grouping),
            grouping == Grouping::Annotation
                ? "Mark ranges with torch.profiler.record_function in a PyTorch trace, or with NVTX under nsys."
                : "A PyTorch trace with the CPU's activity has them.")}}};
    }
    Table table{{"Time", "Share", "Of peak", "Rate", grouping == Grouping::Operator ? "Calls" : "Launches",
                 capitalized(groupingKey(grouping))}};
    for (const WorkGroup& group : groups.first(std::min(top, groups.size()))) {
        table.rows.push_back({formatDuration(group.stepNs), shareText(group.share), peakText(group.rate),
                              rateText(group.rate), callsText(group.stepCalls),
                              siteText({group.shapes.empty() ? group.name : group.name + ' ' + group.shapes,
                                        grouping == Grouping::Operator ? group.source : ""})});
    }
    Prose blocks{rowsOf(std::move(table))};
    if (top < groups.size()) {
        blocks.emplace_back(
            Paragraph{{fmt::format("Not shown: {} more.", formatCount(std::ssize(groups.subspan(top))))}});
    }
    return blocks;
}

Rows groupRecords(const ProfileSummary& summary, Grouping grouping) {
    const std::span<const WorkGroup> groups = groupsOf(summary, grouping);
    return rowsOf(workGroupJson({}, grouping), groups.size(),
                  [groups, grouping](std::size_t i) { return workGroupJson(groups[i], grouping); });
}

JsonList groupList(const ProfileSummary& summary) {
    std::vector<std::pair<const WorkGroup*, Grouping>> all;
    for (const Grouping grouping : groupings) {
        for (const WorkGroup& group : groupsOf(summary, grouping)) {
            all.emplace_back(&group, grouping);
        }
    }
    return {"groups", all.size(), [all](std::size_t i) { return workGroupJson(*all[i].first, all[i].second); }};
}

Prose stepChangeProse(const StepChange& change) {
    Table table{{"Change", "Before", "After", "Part of a step"}};
    for (const PartChange& part : change.parts) {
        if (std::abs(part.growthNs()) > std::max(change.beforeNs, change.afterNs) / finestPartOfStep) {
            table.rows.push_back(
                {changeText(part), formatDuration(part.beforeNs), formatDuration(part.afterNs), part.label});
        }
    }
    Prose blocks{Paragraph{{""}, headline(change)}, Paragraph{{explanation(change)}}};
    if (!table.rows.empty()) {
        blocks.emplace_back(rowsOf(std::move(table)));
    }
    return blocks;
}

JsonValue partChangesJson(std::span<const PartChange> changes) {
    JsonValue json = JsonValue::array();
    for (const PartChange& change : changes) {
        json.push_back({{"name", change.key}, {"old_step_ns", change.beforeNs}, {"new_step_ns", change.afterNs}});
    }
    return json;
}

} // namespace warpfit
