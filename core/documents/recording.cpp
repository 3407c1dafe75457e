#include "warpfit/documents/recording.hpp"

#include "warpfit/documents/recorded_members.hpp"
#include "warpfit/documents/recorded_timeline.hpp"
#include "warpfit/documents/replay_json.hpp"
#include "warpfit/documents/snapshot.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/json_reader.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace warpfit {
namespace {

constexpr int recordingVersion = 2;
constexpr std::int64_t latestUnixMs = 9'000'000'000'000;
constexpr std::int64_t mostRecordedCalls = 10'000'000'000'000;

constexpr std::array processKeys{std::pair{"all", &ProcessCounts::all},
                                 std::pair{"cut_short", &ProcessCounts::cutShort},
                                 std::pair{"still_running", &ProcessCounts::stillRunning},
                                 std::pair{"failed", &ProcessCounts::failed},
                                 std::pair{"own_profiler_refused", &ProcessCounts::ownProfilerRefused},
                                 std::pair{"own_profiler_was_first", &ProcessCounts::ownProfilerWasFirst},
                                 std::pair{"own_profiler_took_over", &ProcessCounts::ownProfilerTookOver}};
constexpr std::array activityKeys{std::pair{"span_ns", &Activity::spanNs}, std::pair{"busy_ns", &Activity::busyNs},
                                  std::pair{"long_pauses_ns", &Activity::longPausesNs},
                                  std::pair{"copies_ns", &Activity::copiesNs}};

JsonValue recordedKernelJson(const RecordedKernel& kernel) {
    if (!kernel.code) {
        return {{"symbol", kernel.symbol}, {"code", nullptr}};
    }
    const Kernel& code = *kernel.code;
    return {{"symbol", kernel.symbol},
            {"code",
             {{"target", orNull(code.target, &Target::toString)},
              {"registers", code.registers},
              {"static_shared_bytes", code.staticSharedBytes},
              {"stack_bytes", orNull(code.stackBytes)},
              {"barriers", orNull(code.barriers)},
              {"launch_bound_threads", orNull(code.launchBoundThreads)},
              {"required_threads", orNull(code.requiredThreads, &Extent::toString)},
              {"cluster", orNull(code.cluster, &Extent::toString)},
              {"uses_tensor_memory", code.usesTensorMemory},
              {"is_triton", code.isTriton},
              {"kept_as", textOrNull(code.file)}}}};
}

JsonValue recordedGroupJson(const RecordedGroup& group) {
    JsonValue json{{"kernel", group.kernel}, {"gpu", group.gpu}};
    json.update(recordedShapeJson(group.shape));
    json["calls"] = group.tally.calls;
    json["timed_calls"] = group.tally.timedCalls;
    json["total_ns"] = group.tally.totalNs;
    return json;
}

/// With their replays.
JsonList recordedKernelList(const Recording& recording) {
    std::map<std::size_t, std::size_t> replayedGroupsByKernel;
    for (std::size_t place = 0; place < recording.groups.size(); ++place) {
        if (const RecordedGroup& group = recording.groups[place]; group.replay) {
            replayedGroupsByKernel.emplace(group.kernel, place);
        }
    }
    return {"kernels", recording.kernels.size(), [&recording, replayedGroupsByKernel](std::size_t i) {
                JsonValue json = recordedKernelJson(recording.kernels[i]);
                if (const auto found = replayedGroupsByKernel.find(i); found != replayedGroupsByKernel.end()) {
                    json["launch"] = found->second;
                    json.update(replayJson(*recording.groups[found->second].replay));
                }
                return json;
            }};
}

RecordedKernel readRecordedKernel(const JsonValue& json) {
    RecordedKernel kernel{textMember(json, "symbol")};
    input_limits::check(kernel.symbol.size(), input_limits::symbolBytes, "bytes in a name");
    if (hasMember(json, "code")) {
        const JsonValue& code = json["code"];
        const bool usesTensorMemory = flagMember(code, "uses_tensor_memory");
        validate(kernel.code.emplace(
            Kernel{.symbol = kernel.symbol,
                   .file = optionalFileName(code, "kept_as").value_or(""),
                   .target = hasMember(code, "target") ? Target::parse(textMember(code, "target")) : std::nullopt,
                   .registers = optionalFigure(code, "registers").value_or(0),
                   .staticSharedBytes = optionalFigure(code, "static_shared_bytes").value_or(0),
                   .barriers = optionalFigure(code, "barriers"),
                   .stackBytes = optionalFigure(code, "stack_bytes"),
                   .launchBoundThreads = optionalFigure(code, "launch_bound_threads"),
                   .requiredThreads = optionalExtent(code, "required_threads"),
                   .cluster = optionalExtent(code, "cluster"),
                   .usesTensorMemory = usesTensorMemory,
                   .tensorColumns = usesTensorMemory ? std::nullopt : std::optional(0),
                   .isTriton = flagMember(code, "is_triton")}));
    }
    return kernel;
}

RecordedGroup readRecordedGroup(const JsonValue& json) {
    const std::int64_t calls = figureMember(json, "calls", mostRecordedCalls);
    return {.kernel = static_cast<std::size_t>(figureMember(json, "kernel")),
            .gpu = static_cast<std::size_t>(figureMember(json, "gpu")),
            .shape = readRecordedShape(json),
            .tally = {calls, figureMember(json, "timed_calls", calls), figureMember(json, "total_ns")}};
}

/// `json` is the entry of the kernel at that place.
void attachReplay(const JsonValue& json, std::size_t kernel, Recording& recording) {
    const auto place = static_cast<std::size_t>(figureMember(json, "launch"));
    auto replay = std::make_shared<const Replay>(readReplay(json));
    if (place >= recording.groups.size()) {
        // The launches come after the kernels, so a file that is cut off lacks some.
        recording.problems.push_back(
            fmt::format("the replay of {} is left out, as its launch is missing", inQuotes(replay->name)));
    } else if (recording.groups[place].kernel == kernel) {
        recording.groups[place].replay = std::move(replay);
    } else {
        throw InputError("its launch is another kernel's");
    }
}

void readReplays(const JsonValue& kernels, Recording& recording) {
    for (std::size_t place = 0; place < kernels.size(); ++place) {
        try {
            if (hasMember(kernels[place], "variants")) {
                attachReplay(kernels[place], place, recording);
            }
        } catch (const InputError& error) {
            throw InputError(fmt::format("the replay of kernel {}: {}", place, error.what()));
        }
    }
}

Recording readRecordingHead(const JsonValue& json) {
    using Type = JsonValue::value_t;
    Recording recording{.host = readSnapshot(compactText(requiredMember(json, "snapshot", Type::object))),
                        .skipNs = figureMember(json, "skip_ns"),
                        .durationNs = optionalFigure<std::int64_t>(json, "duration_ns"),
                        .cuptiVersion = optionalFigure<std::int64_t>(json, "cupti_version"),
                        .codeFolder = optionalFileName(json, "code_folder"),
                        .droppedRecords = figureMember(json, "dropped_records"),
                        .launchesOutside = figureMember(json, "launches_outside"),
                        .problems = textsMember(json, "problems")};
    if (hasMember(json, "command")) {
        recording.command = textsMember(json, "command");
    }
    if (hasMember(json, "capture_folder")) {
        recording.captureFolder = textMember(json, "capture_folder");
    }
    if (hasMember(json, "exit_status") || hasMember(json, "signal")) {
        recording.end = {optionalFigure(json, "exit_status").value_or(0), optionalFigure(json, "signal").value_or(0)};
    }
    for (const auto& [key, member] : processKeys) {
        recording.processes.*member = figureMember(requiredMember(json, "processes", Type::object), key);
    }
    // Version 1 lacks these, and "start_up_ns".
    recording.processes.unseen = optionalFigure(json["processes"], "unseen").value_or(0);
    if (hasMember(json, "start_unix_ms")) {
        recording.fromToUnixMs = {figureMember(json, "start_unix_ms", latestUnixMs),
                                  figureMember(json, "end_unix_ms", latestUnixMs)};
    }
    for (const JsonValue& each : requiredMember(json, "gpus", Type::array)) {
        RecordedGpu& gpu = recording.gpus.emplace_back();
        gpu.device = figureMember(each, "device", std::ssize(recording.host.devices) - 1);
        for (const auto& [key, member] : activityKeys) {
            gpu.activity.*member = figureMember(each, key);
        }
        gpu.activity.leftOutNs = optionalFigure<std::int64_t>(each, "start_up_ns").value_or(0);
        if (gpu.activity.busyNs + gpu.activity.longPausesNs > gpu.activity.spanNs) {
            throw InputError("a GPU is busy for longer than its span");
        }
    }
    return recording;
}

} // namespace

bool Recording::isWhole() const {
    return end && end->exitStatus == 0 && end->signal == 0 && droppedRecords == 0 &&
           std::max({processes.cutShort, processes.stillRunning, processes.failed, processes.ownProfilerWasFirst,
                     processes.ownProfilerTookOver, processes.unseen}) == 0;
}

std::string writeRecording(const Recording& recording) {
    JsonValue processes;
    for (const auto& [key, member] : processKeys) {
        processes[key] = recording.processes.*member;
    }
    processes["unseen"] = recording.processes.unseen;
    JsonValue gpus = JsonValue::array();
    for (const RecordedGpu& gpu : recording.gpus) {
        JsonValue& json = gpus.emplace_back(JsonValue{{"device", gpu.device}});
        for (const auto& [key, member] : activityKeys) {
            json[key] = gpu.activity.*member;
        }
        json["start_up_ns"] = gpu.activity.leftOutNs;
    }
    const auto& end = recording.end;
    const auto& unixMs = recording.fromToUnixMs;
    return documentText(
        {JsonValue{{"format", recordingFormat},
                   {"format_version", recordingVersion},
                   {"command", orNull(recording.command)},
                   {"exit_status", end && end->signal == 0 ? JsonValue(end->exitStatus) : JsonValue()},
                   {"signal", end && end->signal != 0 ? JsonValue(end->signal) : JsonValue()},
                   {"start_unix_ms", unixMs ? JsonValue(unixMs->first) : JsonValue()},
                   {"end_unix_ms", unixMs ? JsonValue(unixMs->second) : JsonValue()},
                   {"skip_ns", recording.skipNs},
                   {"duration_ns", orNull(recording.durationNs)},
                   {"cupti_version", orNull(recording.cuptiVersion)},
                   {"code_folder", orNull(recording.codeFolder)},
                   {"capture_folder", orNull(recording.captureFolder)},
                   {"processes", std::move(processes)},
                   {"dropped_records", recording.droppedRecords},
                   {"launches_outside", recording.launchesOutside},
                   {"timeline_is_cut", recording.timeline.isCut},
                   {"problems", recording.problems},
                   {"gpus", std::move(gpus)},
                   {"snapshot", JsonValue::parse(writeSnapshot(recording.host))}},
         {recordedKernelList(recording),
          {"launches", recording.groups.size(), [&](std::size_t i) { return recordedGroupJson(recording.groups[i]); }},
          recordedTimelineList(recording)}});
}

void forEachRecording(Lines lines, const std::function<void(const Recording&)>& visit) {
    std::vector<RecordedGroup> groups;
    // Held back, since a newer version would be the better thing to report.
    std::string firstProblem;
    const auto takeGroup = [&](const JsonValue& json) {
        input_limits::check(groups.size() + 1, input_limits::shapes, "different launch shapes");
        try {
            groups.push_back(readRecordedGroup(json));
        } catch (const InputError& error) {
            if (firstProblem.empty()) {
                firstProblem = fmt::format("launch {}: {}", groups.size(), error.what());
            }
        }
    };
    const auto takeRecording = [&](const JsonValue& json) {
        if (hasMember(json, "format_version")) {
            checkFormatVersion(json, recordingVersion);
        }
        if (!firstProblem.empty()) {
            throw InputError(firstProblem);
        }
        if (!hasMember(json, "launches")) {
            throw InputError("the recording is cut off or damaged before its launches");
        }
        checkFormatVersion(json, recordingVersion);
        Recording recording = readRecordingHead(json);
        std::ranges::transform(requiredMember(json, "kernels", JsonValue::value_t::array),
                               std::back_inserter(recording.kernels), readRecordedKernel);
        recording.groups = std::exchange(groups, {});
        for (const RecordedGroup& group : recording.groups) {
            if (group.kernel >= recording.kernels.size() || group.gpu >= recording.gpus.size()) {
                throw InputError("a launch names a kernel or GPU that the recording lacks");
            }
        }
        readReplays(json["kernels"], recording);
        if (hasMember(json, "timeline")) {
            recording.timeline.isCut = flagMember(json, "timeline_is_cut");
            readRecordedTimeline(requiredMember(json, "timeline", JsonValue::value_t::array), recording);
        }
        visit(recording);
    };
    forEachJsonObject(
        std::move(lines),
        {"format", std::string(recordingFormat), input_limits::recordingBytes, "launches", takeGroup, true},
        takeRecording);
}

} // namespace warpfit
