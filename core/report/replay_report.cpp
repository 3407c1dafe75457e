#include "warpfit/report/replay_report.hpp"

#include "warpfit/documents/recorded_members.hpp"
#include "warpfit/documents/replay_json.hpp"
#include "warpfit/kernel/replay_coverage.hpp"
#include "warpfit/kernel/replay_text.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/report/replay_parts.hpp"
#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

std::string variantSpeedupText(const TimedVariant& variant) {
    if (!variant.timing || variant.change.kind() == VariantKind::AsRun) {
        return "-";
    }
    const bool isClear = variant.timing->isFasterBeyondNoise() || variant.timing->isSlowerBeyondNoise();
    return (isClear ? "" : "≈") + speedupText(variant.timing->speedup());
}

Row variantRow(const TimedVariant& variant, bool isBest) {
    const auto& timing = variant.timing;
    return {changeText(variant.change) + (isBest ? " (best)" : ""),
            numberCell(variant.shape.registers, "-"),
            variant.spillStoreBytes ? formatExactBytes(*variant.spillStoreBytes) : "-",
            std::to_string(variant.blocksPerSm),
            formatPercent(variant.occupancy),
            timing ? fmt::format("{} ± {}", formatDuration(timing->timeNs), formatDuration(timing->spreadNs)) : "-",
            variantSpeedupText(variant),
            fmt::format("{}{}{}", outputText(variant.output), variant.detail.empty() ? "" : ": ", variant.detail)};
}

void addReplaySection(Prose& blocks, const ReplayEntry& entry) {
    const Replay& replay = *entry.replay;
    blocks.emplace_back(replayAnswer(
        fmt::format("{}: {}{}{}", entry.shortName, entry.share ? shareText(entry.share) + " of kernel time; " : "",
                    entry.launchText,
                    replay.recordedNs ? fmt::format("; {} in the program", formatDuration(*replay.recordedNs)) : ""),
        replay));
    blocks.emplace_back(rowsOf(replayTable(replay)));
    blocks.emplace_back(List{"Notes on " + entry.shortName, replay.notes});
}

Prose replayProse(Prose blocks, std::span<const ReplayEntry> entries, const std::vector<std::string>& profileNotes) {
    List leftOut;
    for (const ReplayEntry& entry : entries) {
        if (wasReplayed(*entry.replay)) {
            addReplaySection(blocks, entry);
        } else {
            const std::string& reason = entry.replay->notReplayed;
            leftOut.items.push_back(
                fmt::format("{}: {}.", entry.shortName, reason.empty() ? "nothing was timed" : reason));
        }
    }
    leftOut.title = "Not replayed: " + formatCount(std::ssize(leftOut.items), "kernel");
    List notes{"Notes", profileNotes};
    if (leftOut.items.size() < entries.size()) {
        notes.items.emplace(notes.items.begin(), replayTableLegend);
    }
    blocks.emplace_back(std::move(leftOut));
    blocks.emplace_back(std::move(notes));
    return blocks;
}

/// With no variant, it is the row of a kernel that has none.
JsonValue variantRecord(const Replay& replay, const TimedVariant* variant, bool isBest) {
    JsonValue record{{"name", replay.name},
                     {"recorded_ns", orNull(replay.recordedNs)},
                     {"not_replayed", textOrNull(replay.notReplayed)},
                     {"variant", variant != nullptr ? JsonValue(changeText(variant->change)) : JsonValue()},
                     {"best", isBest}};
    const JsonValue figures = variantJson(variant != nullptr ? *variant : TimedVariant());
    for (const auto& [key, value] : figures.items()) {
        if (!value.is_object()) {
            record[key] = variant != nullptr ? value : JsonValue();
        }
    }
    return record;
}

Rows replayRecords(std::span<const ReplayEntry> entries) {
    const auto records = std::make_shared<std::vector<JsonValue>>();
    for (const ReplayEntry& entry : entries) {
        const Replay& replay = *entry.replay;
        const auto best = replay.best();
        for (std::size_t place = 0; place < replay.variants.size(); ++place) {
            records->push_back(variantRecord(replay, &replay.variants[place], place == best));
        }
        if (replay.variants.empty()) {
            records->push_back(variantRecord(replay, nullptr, false));
        }
    }
    return rowsOf(variantRecord({}, nullptr, false), records->size(),
                  [records](std::size_t i) { return (*records)[i]; });
}

} // namespace

Table replayTable(const Replay& replay) {
    Table table{{"Variant", "Registers", "Spills", "Blocks", "Occupancy", "Time", "Speedup", "Output"}};
    const auto best = replay.best();
    for (std::size_t place = 0; place < replay.variants.size(); ++place) {
        table.rows.push_back(variantRow(replay.variants[place], place == best));
    }
    return table;
}

Report replayReport(const ProfileSummary& summary) {
    const auto entries = std::make_shared<const std::vector<ReplayEntry>>(replayEntries(summary));
    const Prose overview =
        entries->empty() ? Prose{Paragraph{{""}, "No kernel was replayed"}} : replayOverview(*entries, summary);
    const auto json = [entries, notes = summary.notes] {
        return JsonDocument{JsonValue{{"notes", notes}}, {{"kernels", entries->size(), [entries](std::size_t i) {
                                                               return replayEntryJson((*entries)[i]);
                                                           }}}};
    };
    return withMissing(
        {[entries, overview, notes = summary.notes](Medium) { return replayProse(overview, *entries, notes); },
         [entries] { return replayRecords(*entries); }, json},
        summary.missing);
}

Report replayReport(const std::string& shortName, const KernelRun& run) {
    const LaunchSummary launch{.shape = run.shape, .replay = run.replay};
    return replayReport(
        ProfileSummary{.gpus = {{.device = run.gpu}},
                       .kernels = {{.name = run.replay->name, .shortName = shortName, .launches = {launch}}}});
}

} // namespace warpfit
