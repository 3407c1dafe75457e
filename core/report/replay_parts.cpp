#include "warpfit/report/replay_parts.hpp"

#include "warpfit/documents/replay_json.hpp"
#include "warpfit/kernel/replay_coverage.hpp"
#include "warpfit/kernel/replay_text.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/support/containers.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/workload/replay_list.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

std::vector<std::string> bestLinesToPaste(const Replay& replay) {
    const auto best = replay.best();
    return best ? linesToPaste(replay, replay.variants[*best]) : std::vector<std::string>();
}

/// Why there is no best variant, in the room of a cell.
std::string withoutBestText(const Replay& replay) {
    if (!wasReplayed(replay)) {
        return "not replayed";
    }
    if (const VariantOutput own = replay.variants.front().output; own != VariantOutput::Same) {
        return fmt::format("none: {} {}", replay.variants.front().timing ? "output" : "it", outputText(own));
    }
    return replay.origin == KernelOrigin::Library ? "none: a library's" : "none";
}

Row overviewRow(const ReplayEntry& entry) {
    const Replay& replay = *entry.replay;
    const auto best = replay.best();
    const auto timingAt = [&replay](std::size_t place) {
        return replay.variants[place].timing.value_or(VariantTiming());
    };
    const bool isTimed = wasReplayed(replay) && replay.variants.front().timing;
    return {shareText(entry.share), isTimed ? formatDuration(timingAt(0).timeNs) : "-",
            best ? speedupText(timingAt(*best).speedup()) : "-",
            best ? changeText(replay.variants[*best].change) : withoutBestText(replay), entry.shortName};
}

/// " on NVIDIA H100", or nothing unless that is true of all.
std::string onCommonGpu(std::span<const ReplayEntry> entries) {
    const std::optional<std::string>& first = entries.front().gpuName;
    return first && std::ranges::count(entries, first, &ReplayEntry::gpuName) == std::ssize(entries) ? " on " + *first
                                                                                                     : "";
}

std::string notChosenSentence(const ProfileSummary& summary) {
    std::int64_t count = 0;
    double share = 0;
    for (const KernelSummary& kernel : summary.kernels) {
        if (std::ranges::none_of(kernel.launches, [](const LaunchSummary& each) { return each.replay != nullptr; })) {
            ++count;
            share += kernel.share.value_or(0);
        }
    }
    return count == 0 ? ""
                      : fmt::format(" Not chosen: {}, with {} of kernel time.", formatCount(count, "kernel"),
                                    shareText(std::min(share, 1.0)));
}

} // namespace

std::vector<ReplayEntry> replayEntries(const ProfileSummary& summary) {
    std::vector<ReplayEntry> entries;
    for (const auto& [kernel, launch] : replayedLaunches(summary)) {
        const std::optional<Device>& gpu = summary.gpus.at(launch->gpu).device;
        entries.push_back({launch->replay, kernel->shortName, kernel->share, describeShape(*launch),
                           gpu ? gpu->text("name") : std::nullopt});
    }
    return entries;
}

Prose replayOverview(std::span<const ReplayEntry> entries, const ProfileSummary& summary) {
    if (entries.empty()) {
        return {};
    }
    Table table{{"Share", "As run", "Speedup", "Change to adopt", "Kernel"}};
    std::int64_t replayedCount = 0;
    std::int64_t fasterCount = 0;
    for (const ReplayEntry& entry : entries) {
        table.rows.push_back(overviewRow(entry));
        replayedCount += wasReplayed(*entry.replay) ? 1 : 0;
        fasterCount += entry.replay->best() ? 1 : 0;
    }
    std::string rest = ".";
    if (replayedCount > 0) {
        rest = fmt::format("; {} {} a faster variant to adopt.", fasterCount == 0 ? "none" : formatCount(fasterCount),
                           fasterCount > 1 ? "have" : "has");
    }
    const std::string lead =
        fmt::format("Replayed {}{}{}", replayedCount < std::ssize(entries) ? formatCount(replayedCount) + " of " : "",
                    formatCount(std::ssize(entries), "kernel"), onCommonGpu(entries));
    return {Paragraph{{rest + notChosenSentence(summary)}, lead}, rowsOf(std::move(table))};
}

List replayAnswer(std::string title, const Replay& replay) {
    List answer{std::move(title), {replayHeadline(replay)}};
    for (const std::string& line : bestLinesToPaste(replay)) {
        answer.items.push_back("Paste: " + line);
    }
    std::vector<std::string> conclusions = replayConclusions(replay);
    moveOnto(answer.items, conclusions);
    return answer;
}

JsonValue replayAnswerJson(const Replay& replay) {
    JsonValue json = replayJson(replay);
    json["headline"] = replayHeadline(replay);
    json["lines_to_paste"] = bestLinesToPaste(replay);
    json["conclusions"] = replayConclusions(replay);
    return json;
}

JsonValue replayEntryJson(const ReplayEntry& entry) {
    JsonValue json = replayAnswerJson(*entry.replay);
    json["short_name"] = entry.shortName;
    json["share"] = orNull(entry.share);
    json["gpu"] = orNull(entry.gpuName);
    return json;
}

} // namespace warpfit
