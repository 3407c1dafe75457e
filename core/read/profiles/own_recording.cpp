#include "warpfit/documents/recording.hpp"
#include "warpfit/kernel/replay.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/read/readers.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <array>
#include <csignal>
#include <cstring>

namespace warpfit {
namespace {

struct ProcessNote {
    std::int64_t ProcessCounts::* count;
    std::string_view text; ///< With a place for "the program" or "2 of 8 processes".
    bool losesLaunches = true;
};

constexpr auto processNotes = std::to_array<ProcessNote>({
    {&ProcessCounts::cutShort, "The last moments of {} may be missing: there was no normal exit to wait for."},
    {&ProcessCounts::stillRunning, "Recording ended before {} did."},
    {&ProcessCounts::failed, "Recording failed in {}."},
    {&ProcessCounts::ownProfilerWasFirst,
     "Warpfit saw nothing of {}, where another profiler had started first. CUPTI serves one at a time."},
    {&ProcessCounts::ownProfilerTookOver,
     "Warpfit saw nothing more of {} once another profiler had started there. CUPTI serves one at a time."},
    {&ProcessCounts::ownProfilerRefused,
     "Another profiler in {}, such as torch.profiler, saw no kernels: CUPTI serves one at a time, and Warpfit was "
     "first.",
     false},
});

std::string processesText(std::int64_t count, const ProcessCounts& processes) {
    return processes.all == 1 ? "the program"
                              : fmt::format("{} of {} processes", formatCount(count), formatCount(processes.all));
}

/// Returns the first reason why it is not a whole run, or nothing.
std::string noteLosses(const Recording& recording, ProfileRecorder& recorder) {
    std::string reason;
    const auto note = [&](const std::string& text, bool isLoss) {
        recorder.note(text);
        if (isLoss && reason.empty()) {
            reason = text;
        }
    };
    // A run that failed has done less, and must not pass for a faster one.
    if (!recording.end) {
        note("The recording is unfinished: it was last saved while the program ran.", true);
    } else if (const int signal = recording.end->signal; signal != 0) {
        note(fmt::format("The program was ended by signal {} ({}).", signal, strsignal(signal)), true);
    } else if (recording.end->exitStatus != 0) {
        note(fmt::format("The program ended with status {}.", recording.end->exitStatus), true);
    }
    for (const ProcessNote& kind : processNotes) {
        const std::int64_t count = recording.processes.*kind.count;
        if (count > 0 && (recording.end || kind.count != &ProcessCounts::stillRunning)) {
            note(fmt::format(fmt::runtime(kind.text), processesText(count, recording.processes)), kind.losesLaunches);
        }
    }
    if (const std::int64_t count = recording.processes.unseen; count > 0) {
        note(fmt::format("Warpfit saw nothing of {} that loaded the driver with a changed environment. Pass on the "
                         "variables CUDA_INJECTION64_PATH and WARPFIT_RECORD_*.",
                         count == 1 ? "a process" : formatCount(count) + " processes"),
             true);
    }
    if (recording.droppedRecords > 0) {
        note(fmt::format("Dropped, and missing from these figures: {} of launches or copies.",
                         formatCount(recording.droppedRecords, "record")),
             true);
    }
    for (const std::string& problem : recording.problems) {
        note(capitalized(singleLine(problem)) + '.', false);
    }
    return reason;
}

void noteScope(const Recording& recording, ProfileRecorder& recorder) {
    if (recording.processes.all + recording.processes.unseen == 0) {
        recorder.note("No process loaded the recorder. Either none used CUDA, or the command put nsys, ncu, sudo or a "
                      "container in between; run `record` inside those.");
    }
    if (recording.skipNs > 0) {
        recorder.note(fmt::format("The first {} after the first kernel were skipped{}.",
                                  formatDuration(recording.skipNs),
                                  recording.groups.empty() && recording.launchesOutside > 0
                                      ? fmt::format(", and with them all {}", launchesText(recording.launchesOutside))
                                      : ""));
    }
    if (recording.durationNs) {
        recorder.markCutToDuration();
        recorder.note(fmt::format("Recording was limited to {}.", formatDuration(*recording.durationNs)));
    }
    std::int64_t callsWithoutCode = 0;
    std::int64_t callsWithoutGrid = 0;
    for (const RecordedGroup& group : recording.groups) {
        callsWithoutCode += recording.kernels[group.kernel].code ? 0 : group.tally.calls;
        callsWithoutGrid += group.shape.grid ? 0 : group.tally.calls;
    }
    if (callsWithoutCode > 0) {
        recorder.note(fmt::format("Stack and barriers are unknown for {}, whose code was not seen.",
                                  launchesText(callsWithoutCode)));
    }
    if (callsWithoutGrid > 0) {
        recorder.note(fmt::format("There were so many shapes that {} are grouped without their grid.",
                                  launchesText(callsWithoutGrid)));
    }
}

/// The replay with its capture folder, if that is at hand.
ReplayPointer withCaptureFolder(const ReplayPointer& replay, const Recording& recording, const InputFile& input) {
    if (!replay || replay->captureName.empty() || !recording.captureFolder || input.path.empty()) {
        return replay;
    }
    std::error_code error;
    auto folder = std::filesystem::canonical(input.path.parent_path() / *recording.captureFolder, error);
    if (error || !std::filesystem::is_directory(folder / replay->captureName, error)) {
        return replay;
    }
    Replay located = *replay;
    located.captureFolder = std::move(folder);
    return std::make_shared<const Replay>(std::move(located));
}

void addTimeline(const Recording& recording, ProfileRecorder& recorder) {
    std::vector<std::optional<std::uint32_t>> numbers(recording.kernels.size());
    for (GpuEvent event : recording.timeline.events) {
        if (event.isKernel()) {
            std::optional<std::uint32_t>& number = numbers[event.kernel];
            number = event.kernel = number ? *number : recorder.kernelNamed(recording.kernels[event.kernel].symbol);
        }
        recorder.addToTimeline(event.gpu, event);
    }
    for (const RecordedCall& call : recording.timeline.calls) {
        // An asynchronous copy is there only if it blocked.
        const bool allocates = typeOfCall(call.function) == HostSpan::Type::Allocation;
        const HostSpan::Type type = allocates ? HostSpan::Type::Allocation : HostSpan::Type::Wait;
        recorder.addSpan({.startNs = call.startNs,
                          .type = call.function == capturePause ? HostSpan::Type::Overhead : type,
                          .process = call.process},
                         call.endNs - call.startNs, call.function);
    }
    if (recording.timeline.isCut) {
        recorder.markTimelineCut();
    }
}

ProfileRecorder launchesOf(const Recording& recording, const InputFile& input) {
    ProfileRecorder recorder;
    for (std::int64_t place = 0; const RecordedGpu& gpu : recording.gpus) {
        recorder.describeGpu(place, recording.host.devices[gpu.device]);
        if (const auto& unixMs = recording.fromToUnixMs) {
            constexpr std::int64_t nsPerMs = 1'000'000;
            recorder.setShift(place, {.number = static_cast<std::int64_t>(gpu.device),
                                      .fromNs = unixMs->first * nsPerMs,
                                      .toNs = unixMs->second * nsPerMs});
        }
        recorder.setActivity(place++, gpu.activity);
    }
    for (const RecordedGroup& group : recording.groups) {
        const RecordedKernel& kernel = recording.kernels[group.kernel];
        RecordedLaunch launch{.name = kernel.symbol, .shape = group.shape};
        if (kernel.code) {
            launch.shape.barriers = kernel.code->barriers;
            launch.shape.stackBytes = kernel.code->stackBytes;
        }
        recorder.addGroup(static_cast<std::int64_t>(group.gpu), launch, group.tally,
                          withCaptureFolder(group.replay, recording, input));
    }
    addTimeline(recording, recorder);
    return recorder;
}

void addRecordedCode(const Recording& recording, const InputFile& input, Sink& sink) {
    std::vector<RecordedKernel> kernels = recording.kernels;
    for (const RecordedGroup& group : recording.groups) {
        // Triton compiles a variant for one launch, and only that tells the variants apart.
        if (auto& code = kernels[group.kernel].code; code && code->isTriton) {
            code->tritonThreads = group.shape.threads;
            code->tritonSharedBytes = group.shape.dynamicSharedBytes;
        }
    }
    for (RecordedKernel& kernel : kernels) {
        if (kernel.code) {
            const auto kept = input.path.parent_path() / recording.codeFolder.value_or("") / kernel.code->file;
            std::error_code ignored;
            const bool isKept = !input.path.empty() && std::filesystem::is_regular_file(kept, ignored);
            kernel.code->isFromRecording = true;
            sink.addKernels({.name = isKept ? kept.string() : input.name}, {std::move(*kernel.code)});
        }
    }
}

} // namespace

bool isOwnRecording(std::string_view opening) {
    return contains(opening, fmt::format("\"{}\"", recordingFormat)) && contains(opening, "\"format_version\"");
}

void readOwnRecording(const InputFile& input, Sink& sink) {
    if (!input.isChosen && input.name.ends_with(earlierRecordingSuffix)) {
        sink.warn(input.name, "it is left out, as it is the recording of an earlier run");
        return;
    }
    forEachRecording(input.lines(), [&](const Recording& recording) {
        ProfileRecorder recorder = launchesOf(recording, input);
        if (const std::string reason = noteLosses(recording, recorder); !reason.empty()) {
            sink.addGap(input.name, "it is not the whole of a run. " + reason);
        }
        noteScope(recording, recorder);
        sink.addHost(input, recording.host);
        sink.addProfile(input, std::move(recorder), std::string(ownRecording));
        addRecordedCode(recording, input, sink);
    });
}

} // namespace warpfit
