#include "app/cli/commands.hpp"
#include "app/cli/interrupt.hpp"
#include "app/cli/recorded_run.hpp"
#include "warpfit/profile/kernel_names.hpp"
#include "warpfit/read/examples.hpp"
#include "warpfit/record/recording_file.hpp"
#include "warpfit/replay/capture_place.hpp"
#include "warpfit/replay/replay_kernels.hpp"
#include "warpfit/report/replay_report.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/workload/workload.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

namespace warpfit::app {
namespace {

namespace fs = std::filesystem;

constexpr double usualDiskGibibytes = 32;

std::optional<Recording> recordingIn(Stream stream) {
    std::optional<Recording> found;
    forEachRecording(Lines(std::move(stream)), [&found](const Recording& recording) { found = recording; });
    return found;
}

/// A recording needs no GPU that this process can use, but timing does.
void requireUsableGpu(const Host& host) {
    if (std::ranges::none_of(host.devices, [](const Device& device) { return device.ordinal().has_value(); })) {
        throw UnavailableError("CUDA can use none of this computer's GPUs; `warpfit-cli devices` says why");
    }
}

void requireNamedKernels(const Recording& recording, const std::vector<std::string>& names) {
    if (const auto unmatched = unmatchedNames(recording, names); !unmatched.empty()) {
        throw InputError(unmatched.front());
    }
}

ReplayRequest replayRequestOf(const Arguments& arguments) {
    ReplayRequest request{.kernelNames = arguments.list("--kernel"),
                          .options = {.cliProgram = "/proc/self/exe",
                                      .compileCommands = arguments.text("--compile-commands").value_or("")}};
    for (const fs::path file : arguments.list("--code")) {
        Bytes::open(file, 0);
        if (std::ranges::count(request.codeFiles, file.filename(), &fs::path::filename) > 0) {
            throw InputError(fmt::format("--code: two files are named {}, and results go by that name",
                                         displayName(file.filename())));
        }
        request.codeFiles.push_back(file);
    }
    return request;
}

/// Only such a result may take the place of an earlier one for good.
bool isFullyTimed(const Recording& recording) {
    bool hasTimes = false;
    for (const RecordedGroup& group : recording.groups) {
        if (group.replay && group.replay->variants.empty() && group.replay->notReplayed.empty()) {
            return false;
        }
        hasTimes = hasTimes || (group.replay && !group.replay->variants.empty());
    }
    return hasTimes;
}

/// Where a result goes: the user's file, and the capture's own copy if that is kept.
struct ResultFiles {
    RecordingFile* file = nullptr;
    fs::path output;
    std::optional<fs::path> keptCapture;

    /// Returns why it is not saved, or nothing.
    [[nodiscard]] std::string save(Recording recording, bool isLast) const {
        std::string failure;
        const auto attempt = [&failure](const std::function<void()>& write) {
            try {
                write();
            } catch (const InputError& error) {
                failure = fmt::format("the result is not saved: {}", error.what());
            }
        };
        recording.captureFolder.reset();
        if (std::error_code ignored; keptCapture) {
            recording.captureFolder = ".";
            attempt([&] { writeFile(*keptCapture / captureRecordingName, writeRecording(recording)); });
            recording.captureFolder = fs::relative(*keptCapture, fs::absolute(output, ignored).parent_path(), ignored);
        }
        if (file != nullptr && (isLast || file->canSaveAgain())) {
            if (!failure.empty() && isLast) {
                printMessage("the capture's own copy is out of date, as " + failure);
            }
            failure.clear();
            attempt([&] { file->save(recording, isLast && isFullyTimed(recording)); });
        }
        return failure;
    }
};

/// It saves after each kernel. On a signal it saves what it has, calls `cleanUp`, and ends this process.
ReplayProblems timeKernels(Recording& recording, const ReplayRequest& request, const ResultFiles& files,
                           const std::function<void()>& cleanUp) {
    const Interrupt interrupt;
    try {
        return replayKernels(recording, request, interrupt.token(),
                             [&](const Replay& next, std::size_t place, std::size_t count) {
                                 std::ignore = files.save(recording, /*isLast=*/false);
                                 printMessage(fmt::format("timing {} ({} of {})",
                                                          shortKernelNames(std::array{std::string_view(next.name)})[0],
                                                          place + 1, count));
                             });
    } catch (const Cancelled&) {
        std::ignore = files.save(recording, /*isLast=*/true);
        cleanUp();
        throw;
    }
}

Report reportOn(const Recording& recording, const fs::path& name) {
    return replayReport(*summarizeProfile(*workloadOf(openFile(FileSource{name, Bytes(writeRecording(recording))}))));
}

void printProblems(const ReplayProblems& problems) {
    std::cerr << problems.compilerOutput;
    printMessages(problems.messages);
}

ExitStatus statusOf(const ReplayProblems& problems) {
    if (problems.isGpuUnavailable) {
        return Unavailable;
    }
    return problems.messages.empty() ? Answered : BadInput;
}

void printSaved(const fs::path& output) {
    printMessage(fmt::format("saved {}; open it with: warpfit {}", displayName(output), shellWord(output.string())));
}

/// It sends the recording to its parent, and stays to remove the user's data however that ends.
ExitStatus collectCaptures(const RecordPlan& plan, const CaptureSettings& settings, std::optional<CapturePlace>& place,
                           const RecordingSocket& listener, int toParent) {
    const std::shared_ptr<void> removal(nullptr, [&place](void*) { place.reset(); });
    Capturer capturer(settings);
    Collector collector(plan.settings, std::nullopt, &capturer);
    Recording recording = collectUntilEnd(collector, listener, toParent, [](const Recording&) {});
    capturer.finish(recording);
    writeAll(toParent, writeRecording(withoutPrivate(plan, std::move(recording))));
    shutdown(toParent, SHUT_WR);
    for (char ignored = 0; read(toParent, &ignored, 1) > 0;) {
    }
    return Answered;
}

std::uint64_t diskBytesOf(const Arguments& arguments) {
    constexpr double mostGibibytes = 1e6;
    const auto text = arguments.text("--disk");
    const double gibibytes = text ? amountOf(*text, 'G').value_or(0) : usualDiskGibibytes;
    if (gibibytes <= 0 || gibibytes > mostGibibytes) {
        throw InputError(fmt::format("--disk: {} is no number of GiB such as 64", inQuotes(text.value_or(""))));
    }
    return static_cast<std::uint64_t>(gibibytes * gibibyte);
}

int replayCommand(const Arguments& arguments) {
    const Format format = formatOf(arguments);
    ReplayRequest request = replayRequestOf(arguments);
    const std::uint64_t diskBytes = diskBytesOf(arguments);
    const RecordPlan plan = planRecording(arguments, "replay");
    requireUsableGpu(plan.settings.host);
    const auto kept = arguments.text("--keep-capture");
    std::optional<CapturePlace> place(std::in_place, kept ? std::optional<fs::path>(*kept) : std::nullopt);
    std::optional<RecordingFile> file(std::in_place, plan.output);
    request.captureFolder = place->path();
    // Standard output is the command's, unless a format is asked for.
    const int output = arguments.has("--format") ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : -1;
    const RecordingSocket requests = listenForRecorders();
    const CaptureSettings settings{place->path(), request.kernelNames, place->roomBytes(diskBytes),
                                   requests.descriptor};
    RecordedRun run(plan, {{messages::captureVariable, requests.name}},
                    [&](const RecordingSocket& listener, int toParent) {
                        close(output);
                        return collectCaptures(plan, settings, place, listener, toParent);
                    });
    close(requests.descriptor);
    if (const auto status = run.startFailure()) {
        return *status;
    }
    std::string failure = "the recorder ended early, so nothing is saved";
    ReplayProblems problems;
    if (auto recording = recordingIn(streamOf(Bytes(run.readFromCollector())))) {
        const ResultFiles files{&*file, plan.output, kept ? std::optional(place->path()) : std::nullopt};
        // With a duration, Ctrl+C is how a program that runs on is ended.
        if (!run.passThrough().wasAskedToEnd() || plan.settings.durationNs) {
            std::ignore = files.save(*recording, /*isLast=*/false);
            run.passThrough().release();
            problems = timeKernels(*recording, request, files, [&] {
                file.reset();
                place.reset();
            });
        }
        failure = files.save(*recording, /*isLast=*/true);
        if (recording->groups.empty()) {
            printMessage(recording->launchesOutside > 0
                             ? "--skip left out every kernel, so there is nothing to replay"
                             : "no kernel was seen, so there is nothing to replay; `record` says why");
        } else if (output >= 0) {
            writeAll(output, reportText(reportOn(*recording, plan.output), format));
        } else {
            std::cerr << '\n' + reportText(reportOn(*recording, plan.output), format);
        }
        std::ranges::copy(unmatchedNames(*recording, request.kernelNames), std::back_inserter(problems.messages));
        printProblems(problems);
    }
    if (failure.empty()) {
        printSaved(plan.output);
    } else {
        printMessage(failure);
    }
    if (const auto earlier = file->keptEarlier()) {
        printMessage(
            fmt::format("until a run is timed whole, the earlier result is kept as {}", displayName(*earlier)));
    }
    run.waitForCollector();
    file.reset();
    place.reset();
    if (const int commandStatus = endLike(run.end()); commandStatus != 0) {
        return commandStatus;
    }
    return failure.empty() ? statusOf(problems) : Unavailable;
}

int replayCapture(const Arguments& arguments, const fs::path& folder) {
    const Format format = formatOf(arguments);
    ReplayRequest request = replayRequestOf(arguments);
    request.captureFolder = folder;
    request.options.nvccFlags = arguments.list("--");
    std::error_code ignored;
    auto recording = exists(folder / captureMarkerName, ignored)
                         ? recordingIn(fileStream(folder / captureRecordingName, input_limits::recordingBytes))
                         : std::nullopt;
    if (!recording) {
        throw InputError(displayName(folder) + " is no capture; make one with --keep-capture");
    }
    requireNamedKernels(*recording, request.kernelNames);
    requireUsableGpu(hostFromAnotherProcess());
    const fs::path output = arguments.text("-o,--output").value_or("");
    std::optional<RecordingFile> file;
    if (!output.empty()) {
        file.emplace(output);
    }
    const ResultFiles files{file ? &*file : nullptr, output, folder};
    const ReplayProblems problems = timeKernels(*recording, request, files, [&file] { file.reset(); });
    const std::string failure = files.save(*recording, /*isLast=*/true);
    printReport(reportOn(onlyNamedReplays(*recording, request.kernelNames), folder), format);
    printProblems(problems);
    if (!failure.empty()) {
        throw UnavailableError(failure);
    }
    printSaved(output.empty() ? folder : output);
    return statusOf(problems);
}

int replay(const Arguments& arguments) {
    const auto source = arguments.text("CAPTURE");
    if (!source) {
        return replayCommand(arguments);
    }
    for (const char* option : {"--keep-capture", "--disk", "--skip", "--duration", "--cupti"}) {
        if (arguments.has(option)) {
            throw InputError(fmt::format("{} is for a command, which goes after --", option));
        }
    }
    if (std::error_code ignored; fs::is_directory(*source, ignored)) {
        return replayCapture(arguments, *source);
    }
    std::optional<Recording> recording = recordingIn(fileOrExampleStream(*source, input_limits::recordingBytes));
    if (!recording) {
        throw InputError(fmt::format("{} is no capture or result; a command goes after --", displayName(*source)));
    }
    if (arguments.has("--code") || arguments.has("-o,--output")) {
        throw InputError("a result holds no data to time with; name the folder of --keep-capture");
    }
    requireNamedKernels(*recording, arguments.list("--kernel"));
    printReport(reportOn(onlyNamedReplays(*recording, arguments.list("--kernel")), *source), formatOf(arguments));
    return Answered;
}

} // namespace

std::vector<Command> replayCommands() {
    return {
        {.name = "replay",
         .description = "Run a program once, then time variants of its kernels and say what to change",
         .footer = "The command follows --. Its streams, signals and exit status pass through, as with `record`.\n"
                   "The result goes to standard error, or with --format to standard output.\n"
                   "With a kept capture nothing is run again, and the words after -- are nvcc's flags for --code.\n\n"
                   "Examples:\n  warpfit-cli replay -o solver.json -- ./solver input.dat\n"
                   "  warpfit-cli replay --kernel relax --keep-capture relax.capture -- python solve.py\n"
                   "  warpfit-cli replay relax.capture --code relax.cu",
         .parameters = withRecordingParameters(
             {{"CAPTURE", "", "A kept capture to time again, or a result to show"},
              {"--kernel", "NAME", "A kernel to time (default: those with the most time); give it again for more"},
              {"--code", "FILE",
               "Also time the kernel as it is in this .cu, .ptx or .cubin file; give it again for more"},
              {"--compile-commands", "PATH", "For --code: compile_commands.json or its folder, or none"},
              {"--keep-capture", "DIR", "Keep the capture, which holds the program's data, in this new folder"},
              {"--disk", "GIB",
               fmt::format("The most that captures take on the disk (default: {})", usualDiskGibibytes)},
              formatParameter()}),
         .takesForeignFlags = true,
         .run = replay},
    };
}

} // namespace warpfit::app
