#include "app/cli/commands.hpp"
#include "app/cli/pass_through.hpp"
#include "app/cli/recorder_library.hpp"
#include "warpfit/documents/snapshot.hpp"
#include "warpfit/record/collecting.hpp"
#include "warpfit/record/cupti_search.hpp"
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

constexpr const char* injectionVariable = "CUDA_INJECTION64_PATH";

struct RecordPlan {
    std::vector<std::string> command;
    std::filesystem::path output;
    std::optional<std::filesystem::path> codeFolder;
    std::size_t top = 0;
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

void checkRecordingPlace(const std::filesystem::path& output) {
    std::error_code ignored;
    const bool exists = std::filesystem::exists(output, ignored);
    const bool isReplaced = !exists || std::filesystem::is_regular_file(output, ignored);
    if (std::filesystem::is_directory(output, ignored)) {
        errno = EISDIR;
    } else if ((!exists || access(output.c_str(), W_OK) == 0) &&
               (!isReplaced || access((output.parent_path() / ".").c_str(), W_OK) == 0)) {
        return;
    }
    throw UnavailableError(
        fmt::format("cannot write {}: {}", displayName(output), std::generic_category().message(errno)));
}

RecordPlan planRecording(const Arguments& arguments) {
    RecordPlan plan{.command = arguments.list("--"),
                    .output = arguments.text("-o,--output").value_or("recording.json"),
                    .top = topOf(arguments),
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
    if (const char* other = std::getenv(injectionVariable); other != nullptr && *other != '\0') {
        throw UnavailableError(fmt::format("{} is set, as under another profiler, and the driver loads only one. Run "
                                           "`record` outside that profiler.",
                                           injectionVariable));
    }
    checkRecordingPlace(plan.output);
    if (arguments.has("--keep-code")) {
        plan.codeFolder = std::filesystem::path(plan.output).replace_extension() += ".code";
    }
    if (!arguments.has("--anonymous")) {
        plan.settings.command = plan.command;
    }
    plan.settings.host = recordedHost();
    const auto driverVersion = plan.settings.host.devices.front().number("driver_cuda_version");
    for (const auto& path : findCupti(plan.command.front(), static_cast<int>(driverVersion.value_or(INT_MAX)),
                                      arguments.text("--cupti"))) {
        plan.cuptiCandidates += path.string() + ':';
    }
    return plan;
}

std::string recordingText(Recording recording) {
    // Not sooner, since the UUIDs tell which GPU a process means.
    if (!recording.command) {
        recording.host = recording.host.anonymous();
    }
    return writeRecording(recording);
}

void saveAndPrint(const RecordPlan& plan, const Recording& recording) {
    std::string text = recordingText(recording);
    std::string outcome =
        fmt::format("saved {}; open it with: warpfit {}", displayName(plan.output), shellWord(plan.output.string()));
    try {
        writeFile(plan.output, text);
    } catch (const InputError& error) {
        outcome = fmt::format("the recording is not saved: {}", error.what());
    }
    // Without an end, the command was killed along with whoever would read this.
    if (recording.end) {
        const WorkloadPointer workload = workloadOf(openFile(FileSource{plan.output, Bytes(std::move(text))}));
        std::cerr << '\n' + reportText(profileReport(summarizeProfile(*workload), plan.top), Format::Text);
        printMessages(workload->build.errors);
        printMessage(outcome);
    }
}

/// In a session of its own, so that it outlives whatever ends the command's group.
[[noreturn]] void runCollector(const RecordPlan& plan, int listener, int endOfProgram) {
    setsid();
    letGoOfInputAndOutput();
    const auto saveSoFar = [&plan](Recording recording) {
        std::error_code ignored;
        // A pipe takes one recording only. A failure here stays in the future, and the last save reports it.
        if (!std::filesystem::is_other(plan.output, ignored)) {
            writeFile(plan.output, recordingText(std::move(recording)));
        }
    };
    try {
        Collector collector(plan.settings, plan.codeFolder);
        saveAndPrint(plan, collectUntilEnd(collector, listener, endOfProgram, saveSoFar));
    } catch (const std::exception& error) {
        printMessage(fmt::format("recording failed: {}", error.what()));
    }
    _exit(0);
}

int record(const Arguments& arguments) {
    const RecordPlan plan = planRecording(arguments);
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
        runCollector(plan, listener.descriptor, ends[1]);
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
    if (int status = 0; waitpid(collector, &status, 0) < 0 || status != 0) {
        printMessage(
            fmt::format("the recorder ended early; {} has what it last saved, if anything", displayName(plan.output)));
    }
    return endLike(end);
}

} // namespace

std::vector<Command> recordCommands() {
    using Kind = Parameter::Kind;
    return {
        {.name = "record",
         .description = "Run a program, and record every kernel that it launches",
         .footer =
             "The command follows --. Its streams, signals and exit status pass through, and the summary goes to\n"
             "standard error. If nothing can be recorded, the command is not started and the status is 3.\n\n"
             "Examples:\n  warpfit-cli record -o run.json -- python train.py\n"
             "  warpfit-cli record --skip 20 --duration 10 --keep-code -- torchrun --nproc-per-node 8 train.py",
         .parameters = {{"-o,--output", "FILE", "Where to write the recording (default: recording.json)"},
                        {"--skip", "SECONDS", "Leave out warm-up: so long from the first kernel on"},
                        {"--duration", "SECONDS", "Then record for so long; the command runs on"},
                        {"--keep-code", "", "Save the launched kernels' cubins beside it, for `lines` and `tune`",
                         Kind::Flag},
                        {"--anonymous", "", "Leave out the host name, command line, serial numbers and UUIDs",
                         Kind::Flag},
                        {"--cupti", "PATH", "The CUPTI library to use if the program brings none"},
                        topParameter()},
         .takesForeignFlags = true,
         .run = record},
    };
}

} // namespace warpfit::app
