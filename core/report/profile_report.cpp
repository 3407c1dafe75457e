#include "warpfit/report/profile_report.hpp"

#include "warpfit/device/device_text.hpp"
#include "warpfit/documents/recorded_members.hpp"
#include "warpfit/kernel/replay_coverage.hpp"
#include "warpfit/profile/profile_fields.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/profile/step_text.hpp"
#include "warpfit/report/json_rows.hpp"
#include "warpfit/report/replay_parts.hpp"
#include "warpfit/report/step_report.hpp"
#include "warpfit/support/containers.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/workload/replay_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace warpfit {
namespace {

using FieldPlace = ProfileField::Place;

JsonValue fieldsJson(const KernelSummary& kernel, const LaunchSummary& launch,
                     std::initializer_list<FieldPlace> places) {
    JsonValue json = JsonValue::object();
    for (const ProfileField& field : profileFields()) {
        if (std::ranges::count(places, field.place) > 0) {
            json[std::string(field.key)] = toJson(field.value(kernel, launch));
        }
    }
    return json;
}

JsonValue profiledKernelJson(const KernelSummary& kernel) {
    JsonValue json =
        fieldsJson(kernel, kernel.launches.front(), {FieldPlace::KernelJson, FieldPlace::KernelJsonAndCsv});
    for (const LaunchSummary& launch : kernel.launches) {
        json["launches"].push_back(fieldsJson(kernel, launch, {FieldPlace::LaunchJsonAndCsv}));
    }
    return json;
}

JsonDocument profileJson(const ProfileSummary& summary) {
    JsonValue gpus = JsonValue::array();
    for (const ProfiledGpu& gpu : summary.gpus) {
        gpus.push_back({{"name", gpu.device ? orNull(gpu.device->text("name")) : JsonValue()},
                        {"busy_ns", orNull(gpu.activity, &Activity::busyNs)},
                        {"span_ns", orNull(gpu.activity, &Activity::spanNs)},
                        {"calls", gpu.tally.calls},
                        {"file", gpu.file}});
    }
    const auto findingAt = [&summary](std::size_t i) {
        const Finding& finding = summary.findings[i];
        JsonValue names = JsonValue::array();
        for (const std::size_t place : finding.kernels) {
            names.push_back(summary.kernels[place].name);
        }
        return JsonValue{{"code", finding.code},
                         {"cause", orNull(finding.cause, causeKey)},
                         {"recoverable_ns", orNull(finding.recoverableNs)},
                         {"affected_ns", finding.share ? JsonValue(finding.affectedNs) : JsonValue()},
                         {"share", orNull(finding.share)},
                         {"message", fmt::format("{}: {} {}", finding.title, finding.evidence, finding.nextStep)},
                         {"measure_with", textOrNull(finding.measureWith)},
                         {"kernels", std::move(names)}};
    };
    const std::vector<ReplayEntry> replays = replayEntries(summary);
    return {JsonValue{{"calls", summary.tally.calls},
                      {"total_ns", orNull(summary.tally.timeNs())},
                      {"steps", stepsJson(summary)},
                      {"judged_share", summary.judgedShare},
                      {"gpus", std::move(gpus)},
                      {"other_device", orNull(summary.otherDevice, &Device::name)},
                      {"notes", summary.notes}},
            {{"replays", replays.size(), [replays](std::size_t i) { return replayEntryJson(replays[i]); }},
             {"findings", summary.findings.size(), findingAt},
             groupList(summary),
             {"kernels", summary.kernels.size(),
              [&summary](std::size_t i) { return profiledKernelJson(summary.kernels[i]); }}}};
}

Rows profileRecords(const ProfileSummary& summary) {
    const auto record = [](const KernelSummary& kernel, const LaunchSummary& launch) {
        return fieldsJson(kernel, launch,
                          {FieldPlace::KernelJsonAndCsv, FieldPlace::CsvOnly, FieldPlace::LaunchJsonAndCsv});
    };
    std::vector<std::pair<const KernelSummary*, const LaunchSummary*>> rows;
    for (const KernelSummary& kernel : summary.kernels) {
        for (const LaunchSummary& launch : kernel.launches) {
            rows.emplace_back(&kernel, &launch);
        }
    }
    return rowsOf(record({}, {}), rows.size(),
                  [rows, record](std::size_t i) { return record(*rows[i].first, *rows[i].second); });
}

Table kernelTable(const ProfileSummary& summary, std::span<const KernelSummary> kernels) {
    constexpr std::size_t longestOperatorBytes = 48;
    std::vector<const ProfileField*> columns = profileColumns();
    // The names go last, where their length moves nothing.
    std::ranges::rotate(columns, std::ranges::find_if(columns, &ProfileField::isNumber));
    // A terminal has no room for both times.
    const bool isPerStep = hasSteps(summary);
    std::erase_if(columns, [&summary, isPerStep](const ProfileField* column) {
        return (column->isOfUse != nullptr && !column->isOfUse(summary)) || (isPerStep && column->key == "total_ns");
    });
    Table table;
    table.rows.resize(kernels.size());
    for (const ProfileField* column : columns) {
        table.header.emplace_back(column->title);
        for (std::size_t row = 0; row < kernels.size(); ++row) {
            const std::string text = column->text(kernels[row]);
            table.rows[row].push_back(column->key == "operator" ? shortened(text, longestOperatorBytes) : text);
        }
    }
    return table;
}

bool hasFasterVariant(const ProfileSummary& summary) {
    return std::ranges::any_of(replayedLaunches(summary),
                               [](const ReplayedLaunch& each) { return each.launch->replay->best().has_value(); });
}

/// The answers, without the tables of variants.
Prose measuredProse(const ProfileSummary& summary) {
    const std::vector<ReplayEntry> entries = replayEntries(summary);
    Prose blocks = replayOverview(entries, summary);
    for (const ReplayEntry& entry : entries) {
        List answer = replayAnswer(entry.shortName, *entry.replay);
        answer.items.insert(answer.items.end(), entry.replay->notes.begin(), entry.replay->notes.end());
        blocks.emplace_back(std::move(answer));
    }
    if (std::ranges::any_of(entries, [](const ReplayEntry& entry) { return wasReplayed(*entry.replay); })) {
        blocks.emplace_back(Paragraph{{"For the time of each variant: warpfit-cli occupancy FILE --kernel NAME"}});
    }
    return blocks;
}

/// The command is given once, with the first finding that it can time.
void addFindingBlocks(Prose& blocks, const ProfileSummary& summary) {
    bool hasSaidHow = false;
    for (const Finding& finding : summary.findings) {
        List block{finding.recoverableNs
                       ? fmt::format("{}: {}{}", finding.title, recoverableText(finding), perStepWords(summary))
                       : std::string(finding.title),
                   {finding.evidence, finding.nextStep}};
        if (!finding.measureWith.empty() && !std::exchange(hasSaidHow, true)) {
            block.items.push_back("To measure such a change: " + finding.measureWith);
        }
        blocks.emplace_back(std::move(block));
    }
}

/// With steps, its order, times, shares and calls are those of a step.
Prose kernelProse(const ProfileSummary& summary, std::size_t top) {
    const bool isPerStep = hasSteps(summary);
    const auto nsOf = [isPerStep](const KernelSummary* kernel) {
        return isPerStep ? kernel->stepNs.value_or(0) : kernel->tally.totalNs;
    };
    std::vector<const KernelSummary*> all;
    std::int64_t allNs = 0;
    for (const KernelSummary& kernel : summary.kernels) {
        allNs += nsOf(all.emplace_back(&kernel));
    }
    std::ranges::stable_sort(all, std::greater(), nsOf);
    std::vector<KernelSummary> shown;
    std::int64_t restNs = allNs;
    for (const KernelSummary* kernel : std::span(all).first(std::min(top, all.size()))) {
        shown.push_back(*kernel);
        restNs -= nsOf(kernel);
        if (isPerStep && allNs > 0) {
            shown.back().tally.calls = std::llround(std::ceil(kernel->stepCalls));
            shown.back().share = static_cast<double>(nsOf(kernel)) / static_cast<double>(allNs);
        }
    }
    Prose blocks;
    if (!shown.empty()) {
        blocks.emplace_back(rowsOf(kernelTable(summary, shown)));
    }
    if (top < all.size()) {
        blocks.emplace_back(
            Paragraph{{fmt::format("Not shown: {}{}.", formatCount(std::ssize(all) - std::ssize(shown), "more kernel"),
                                   restNs > 0 ? ", " + formatDuration(restNs) + perStepWords(summary) : "")}});
    }
    return blocks;
}

Prose profileProse(const ProfileSummary& summary, std::size_t top, std::optional<Grouping> grouping) {
    Prose blocks{Paragraph{{""}, headline(summary)}};
    const auto append = [&blocks](Prose more) { moveOnto(blocks, more); };
    if (summary.otherDevice) {
        blocks.emplace_back(Paragraph{{fmt::format("Judged on {}.", labelledName(*summary.otherDevice))}});
    }
    append(measuredProse(summary));
    append(stepProse(summary));
    addFindingBlocks(blocks, summary);
    std::vector<std::string> notes = summary.notes;
    if (!summary.kernels.empty()) {
        // "No findings" would contradict a faster variant.
        if (!summary.findings.empty() || !hasFasterVariant(summary)) {
            blocks.emplace_back(Paragraph{{judgedText(summary)}});
        }
        append(grouping ? groupProse(summary, *grouping, top) : kernelProse(summary, top));
    }
    if (std::string why = whyNoRates(summary); !why.empty()) {
        notes.push_back(std::move(why));
    }
    blocks.emplace_back(List{"Notes", notes});
    return blocks;
}

JsonValue changeJson(const TimeChange& change) {
    return {{"short_name", change.shortName},
            {"old_calls", change.before.calls},
            {"new_calls", change.after.calls},
            {"old_total_ns", orNull(change.before.timeNs())},
            {"new_total_ns", orNull(change.after.timeNs())},
            {"name", change.name}};
}

JsonValue stepChangeJson(const ProfileDiff& diff) {
    const StepChange steps = diff.steps.value_or(StepChange());
    JsonValue json{{"old_step_ns", nullptr},
                   {"new_step_ns", nullptr},
                   {"step_basis", nullptr},
                   {"step_parts", partChangesJson(steps.parts)},
                   {"step_operators", partChangesJson(steps.operators)}};
    if (diff.steps && (!diff.elapsed || diff.elapsed->basis != ElapsedChange::Basis::Step)) {
        json.update(
            {{"old_step_ns", steps.beforeNs}, {"new_step_ns", steps.afterNs}, {"step_basis", sourceKey(steps.source)}});
    } else if (const auto& elapsed = diff.elapsed) {
        json.update({{"old_step_ns", std::llround(elapsed->beforeNs)},
                     {"new_step_ns", std::llround(elapsed->afterNs)},
                     {"step_basis",
                      std::array{"step", "run", "calls", "kernels"}.at(static_cast<std::size_t>(elapsed->basis))}});
    }
    return json;
}

Report changedTimesReport(const std::shared_ptr<const ProfileDiff>& diff, std::size_t top) {
    const auto changeAt = [diff](std::size_t i) { return changeJson(diff->kernels[i]); };
    const auto rowAt = [diff](std::size_t i) {
        const TimeChange& change = diff->kernels[i];
        return Row{changeText(change), timeText(change.before), timeText(change.after),
                   fmt::format("{} → {}", formatCount(change.before.calls), formatCount(change.after.calls)),
                   change.shortName};
    };
    const auto prose = [diff, top, rowAt](Medium) {
        const std::size_t shown = std::min(top, diff->kernels.size());
        Prose blocks = diff->steps ? stepChangeProse(*diff->steps) : Prose();
        blocks.emplace_back(
            diff->steps ? Paragraph{{fmt::format("All kernels, in and around the {} → {} steps: {}",
                                                 diff->steps->beforeCount, diff->steps->afterCount, headline(*diff))}}
                        : Paragraph{{""}, headline(*diff)});
        if (shown > 0) {
            blocks.emplace_back(Rows{{"Change", "Before", "After", "Calls", "Kernel"}, shown, rowAt});
        }
        if (shown < diff->kernels.size()) {
            blocks.emplace_back(Paragraph{
                {fmt::format("Not shown: {} that changed less.",
                             formatCount(static_cast<std::int64_t>(diff->kernels.size() - shown), "kernel"))}});
        }
        if (const std::string elapsed = elapsedText(*diff); !elapsed.empty()) {
            blocks.emplace_back(Paragraph{{elapsed}});
        }
        blocks.emplace_back(List{"Notes", diff->notes});
        return blocks;
    };
    return {prose, [diff, changeAt] { return rowsOf(changeJson({}), diff->kernels.size(), changeAt); },
            [diff, changeAt] {
                JsonValue head{{"old_total_ns", orNull(diff->before.timeNs())},
                               {"new_total_ns", orNull(diff->after.timeNs())}};
                head.update(stepChangeJson(*diff));
                head["notes"] = diff->notes;
                return JsonDocument{head, {{"times", diff->kernels.size(), changeAt}}};
            }};
}

} // namespace

Report profileReport(const std::shared_ptr<const ProfileSummary>& summary, std::size_t top,
                     std::optional<Grouping> grouping) {
    return withMissing(
        {[summary, top, grouping](Medium) { return profileProse(*summary, top, grouping); },
         [summary, grouping] { return grouping ? groupRecords(*summary, *grouping) : profileRecords(*summary); },
         [summary] { return profileJson(*summary); }},
        summary->missing);
}

Report timeDiffReport(const std::shared_ptr<const ProfileDiff>& diff, std::size_t top) {
    return withMissing(changedTimesReport(diff, top), diff->missing);
}

Report withTimes(const Report& builds, const std::shared_ptr<const ProfileDiff>& diff, std::size_t top, bool matters) {
    const Report times = changedTimesReport(diff, top);
    const auto prose = [builds, times, matters](Medium medium) {
        Prose blocks = times.prose(medium);
        Prose more = matters ? builds.prose(medium) : Prose();
        moveOnto(blocks, more);
        return blocks;
    };
    const auto records = [builds, diff] {
        const Rows first = builds.records();
        Row header = first.header;
        header.insert(header.end(), {"old_total_ns", "new_total_ns"});
        return Rows{header, first.count + diff->kernels.size(), [first, diff](std::size_t i) {
                        if (i < first.count) {
                            Row row = first.at(i);
                            row.resize(row.size() + 2);
                            return row;
                        }
                        const TimeChange& change = diff->kernels[i - first.count];
                        return Row{"",
                                   "",
                                   "time " + changeText(change),
                                   change.name,
                                   numberCell(change.before.timeNs()),
                                   numberCell(change.after.timeNs())};
                    }};
    };
    const auto json = [builds, times] {
        JsonDocument document = builds.json();
        JsonDocument more = times.json();
        document.head.update(more.head);
        moveOnto(document.lists, more.lists);
        return document;
    };
    return {prose, records, json};
}

} // namespace warpfit
