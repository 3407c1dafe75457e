#include "app/cli/commands.hpp"
#include "app/cli/pass_through.hpp"
#include "app/cli/recorder_library.hpp"
#include "warpfit/documents/snapshot.hpp"
#include "warpfit/record/collecting.hpp"
#include "warpfit/record/cupti_search.hpp"
#include "warpfit/record/recording_file.hpp"
#include "warpfit/report/profile_report.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/process.hpp"
#include "warpfit/workload/workload.hpp"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cmath>
#include <iostream>

namespace warpfit::app {
namespace {

using messages::injectionVariable;

struct RecordPlan {
    std::vector<std::string> command;
    std::filesystem::path output;
    std::optional<std::filesystem::path> codeFolder;
    std::size_t top = 0;
    bool keepsPrivate = false;
    Recording settings;
    std::string cuptiCandidates;
};

std::optional<std::int64_t> nanosecondsOf(const Arguments& arguments, const std::string& option) {
    constexpr double mostSeconds = 1e8;
    const auto text = arguments.text(option);
    if (!text) {
        return std::nullopt;
    }
    const auto seconds = amountOf(*text, 's');
    if (!seconds || *seconds > mostSeconds) {
        throw InputError(fmt::format("{}: {} is no number of seconds such as 30 or 0.5", option, inQuotes(*text)));
    }
    return std::llround(*seconds * 1e9);
}

/// By another process, so that this one stays free of the driver and its threads.
Host recordedHost() {
    const ProcessResult snapshot = runProcess("/proc/self/exe", {"snapshot"});
    if (!snapshot.succeeded) {
        throw UnavailableError(std::string(trimmed(replaced(snapshot.errors, "warpfit-cli: ", ""))));
    }
    return readSnapshot(snapshot.output);
}

RecordPlan planRecording(const Arguments& arguments) {
    RecordPlan plan{.command = arguments.list("--"),
                    .output = arguments.text("-o,--output").value_or("recording.json"),
                    .top = topOf(arguments),
                    .keepsPrivate = arguments.has("--keep-private"),
                    .settings = {.skipNs = nanosecondsOf(arguments, "--skip").value_or(0),
                                 .durationNs = nanosecondsOf(arguments, "--duration")}};
    if (plan.command.empty()) {
        throw InputError("name the command after --, as in: warpfit-cli record -- python train.py");
    }
    if (plan.output == "-" || plan.output.empty()) {
        throw InputError("--output needs a file, since standard output is the command's");
    }
    if (plan.settings.durationNs == 0) {
        throw InputError("--duration must be more than 0");
    }
    if (plan.keepsPrivate && arguments.has("--anonymous")) {
        throw InputError("--keep-private and --anonymous contradict each other");
    }
    if (const char* other = std::getenv(injectionVariable); other != nullptr && *other != '\0') {
        throw UnavailableError(fmt::format("{} is set, as under another profiler, and the driver loads only one. Run "
                                           "`record` outside that profiler.",
                                           injectionVariable));
    }
    if (arguments.has("--keep-code")) {
        plan.codeFolder = std::filesystem::path(plan.output).replace_extension() += ".code";
    }
    if (plan.keepsPrivate) {
        plan.settings.command = plan.command;
    } else if (!arguments.has("--anonymous")) {
        plan.settings.command = {std::filesystem::path(plan.command.front()).filename().string()};
    }
    plan.settings.host = recordedHost();
    const auto driverVersion = plan.settings.host.devices.front().number("driver_cuda_version");
    for (const auto& path : findCupti(plan.command.front(), static_cast<int>(driverVersion.value_or(INT_MAX)),
                                      arguments.text("--cupti"))) {
        plan.cuptiCandidates += path.string() + ':';
    }
    return plan;
}

/// Not sooner than it is saved, since the UUIDs tell which GPU a process means.
Recording withoutPrivate(const RecordPlan& plan, Recording recording) {
    if (!plan.keepsPrivate) {
        recording.host = recording.host.anonymous();
    }
    return recording;
}

/// False if it could not be saved.
bool saveAndPrint(const RecordPlan& plan, RecordingFile& file, const Recording& recording) {
    std::optional<std::string> failure;
    try {
        file.save(recording);
    } catch (const InputError& error) {
        failure = fmt::format("the recording is not saved: {}", error.what());
    }
    // Without an end, the command was killed along with whoever would read this.
    if (recording.end) {
        const WorkloadPointer workload =
            workloadOf(openFile(FileSource{plan.output, Bytes(writeRecording(recording))}));
        std::cerr << '\n' + reportText(profileReport(summarizeProfile(*workload), plan.top), Format::Text);
        printMessage(failure.value_or(fmt::format("saved {}; open it with: warpfit {}", displayName(plan.output),
                                                  shellWord(plan.output.string()))));
        if (const auto earlier = file.keptEarlier()) {
            printMessage(fmt::format("until a run is recorded whole, the earlier recording is kept as {}",
                                     displayName(*earlier)));
        }
    }
    return !failure;
}

/// In a session of its own, so that it outlives whatever ends the command's group.
ExitStatus runCollector(const RecordPlan& plan, RecordingFile& file, const RecordingSocket& listener,
                        int endOfProgram) {
    setsid();
    letGoOfInputAndOutput();
    const auto saveSoFar = [&](Recording recording) {
        // A failure here stays in the future, and the last save reports it.
        if (file.canSaveAgain()) {
            file.save(withoutPrivate(plan, std::move(recording)));
        }
    };
    try {
        Collector collector(plan.settings, plan.codeFolder);
        const Recording recording = withoutPrivate(plan, collectUntilEnd(collector, listener, endOfProgram, saveSoFar));
        return saveAndPrint(plan, file, recording) ? Answered : Unavailable;
    } catch (const std::exception& error) {
        printMessage(fmt::format("recording failed: {}", error.what()));
        return Unavailable;
    }
}

int record(const Arguments& arguments) {
    const RecordPlan plan = planRecording(arguments);
    std::optional<RecordingFile> file(std::in_place, plan.output);
    const RecordingSocket listener = listenForRecorders();
    const std::map<std::string, std::string> environment{{injectionVariable, offerRecorderLibrary()},
                                                         {messages::socketVariable, listener.name},
                                                         {messages::cuptiVariable, plan.cuptiCandidates}};
    PassThrough passThrough;
    std::array<int, 2> ends{};
    const pid_t collector = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? fork() : -1;
    if (collector < 0) {
        throw UnavailableError("cannot start the recorder: " + std::generic_category().message(errno));
    }
    if (collector == 0) {
        close(ends[0]);
        const ExitStatus status = runCollector(plan, *file, listener, ends[1]);
        file.reset();
        _exit(status);
    }
    close(ends[1]);
    close(listener.descriptor);
    ProgramEnd end;
    try {
        end = passThrough.run(plan.command, environment);
    } catch (const std::system_error& error) {
        kill(collector, SIGKILL);
        printMessage(fmt::format("cannot run {}: {}", plan.command.front(), error.code().message()));
        // As a shell would.
        return error.code() == std::errc::no_such_file_or_directory ? 127 : 126;
    }
    send(ends[0], &end, sizeof end, MSG_NOSIGNAL);
    int status = -1;
    if (waitpid(collector, &status, 0) < 0 || !WIFEXITED(status)) {
        printMessage(
            fmt::format("the recorder ended early; {} has what it last saved, if anything", displayName(plan.output)));
    }
    file.reset();
    const int commandStatus = endLike(end);
    return commandStatus == 0 && status != 0 ? Unavailable : commandStatus;
}

} // namespace

std::vector<Command> recordCommands() {
    using Kind = Parameter::Kind;
    return {
        {.name = "record",
         .description = "Run a program, and record every kernel that it launches",
         .footer =
             "The command follows --. Its streams, signals and exit status pass through, and the summary goes to\n"
             "standard error. If nothing can be recorded, the command is not started and the status is 3.\n"
             "It is also 3 if the command succeeds and its recording is not saved.\n\n"
             "Examples:\n  warpfit-cli record -o run.json -- python train.py\n"
             "  warpfit-cli record --skip 20 --duration 10 --keep-code -- torchrun --nproc-per-node 8 train.py",
         .parameters = {{"-o,--output", "FILE", "Where to write the recording (default: recording.json)"},
                        {"--skip", "SECONDS", "Leave out warm-up: so long from the first kernel on"},
                        {"--duration", "SECONDS", "Then record for so long; the command runs on"},
                        {"--keep-code", "", "Save the launched kernels' cubins beside it, for `lines` and `tune`",
                         Kind::Flag},
                        {"--keep-private", "", "Also keep the arguments, host name, serial numbers and UUIDs",
                         Kind::Flag},
                        {"--anonymous", "", "Leave out even the program's name", Kind::Flag},
                        {"--cupti", "PATH", "The CUPTI library to use if the program brings none"},
                        topParameter()},
         .takesForeignFlags = true,
         .run = record},
    };
}

} // namespace warpfit::app
