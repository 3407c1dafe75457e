#include "app/cli/recorded_run.hpp"

#include "app/cli/commands.hpp"
#include "app/cli/recorder_library.hpp"
#include "warpfit/documents/snapshot.hpp"
#include "warpfit/record/cupti_search.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/process.hpp"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cmath>
#include <utility>

namespace warpfit::app {
namespace {

using messages::injectionVariable;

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

[[noreturn]] void becomeCollector(const RecordedRun::Collect& collect, const RecordingSocket& listener, int toParent) {
    setsid();
    letGoOfInputAndOutput();
    try {
        _exit(collect(listener, toParent));
    } catch (const std::exception& error) {
        printMessage(fmt::format("recording failed: {}", error.what()));
        _exit(Unavailable);
    }
}

} // namespace

std::vector<Parameter> withRecordingParameters(const std::vector<Parameter>& own) {
    constexpr auto flag = Parameter::Kind::Flag;
    std::vector<Parameter> all{
        {"-o,--output", "FILE", "Where to write the recording (default: recording.json)"},
        {"--skip", "SECONDS", "Leave out warm-up: so long from the first kernel on"},
        {"--duration", "SECONDS", "Then record for so long; the command runs on"},
        {"--keep-private", "", "Also keep the arguments, host name, serial numbers and UUIDs", flag},
        {"--anonymous", "", "Leave out even the program's name", flag},
        {"--cupti", "PATH", "The CUPTI library to use if the program brings none"}};
    all.insert(all.end(), own.begin(), own.end());
    return all;
}

Host hostFromAnotherProcess() {
    const ProcessResult snapshot = runProcess("/proc/self/exe", {"snapshot"});
    if (!snapshot.succeeded) {
        throw UnavailableError(std::string(trimmed(replaced(snapshot.errors, "warpfit-cli: ", ""))));
    }
    return readSnapshot(snapshot.output);
}

RecordPlan planRecording(const Arguments& arguments, std::string_view commandName) {
    RecordPlan plan{.command = arguments.list("--"),
                    .output = arguments.text("-o,--output").value_or("recording.json"),
                    .top = topOf(arguments),
                    .keepsPrivate = arguments.has("--keep-private"),
                    .settings = {.skipNs = nanosecondsOf(arguments, "--skip").value_or(0),
                                 .durationNs = nanosecondsOf(arguments, "--duration")}};
    if (plan.command.empty()) {
        throw InputError(
            fmt::format("name the command after --, as in: warpfit-cli {} -- python train.py", commandName));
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
                                           "`{}` outside that profiler.",
                                           injectionVariable, commandName));
    }
    if (arguments.has("--keep-code")) {
        plan.codeFolder = std::filesystem::path(plan.output).replace_extension() += ".code";
    }
    if (plan.keepsPrivate) {
        plan.settings.command = plan.command;
    } else if (!arguments.has("--anonymous")) {
        plan.settings.command = {std::filesystem::path(plan.command.front()).filename().string()};
    }
    plan.settings.host = hostFromAnotherProcess();
    const auto driverVersion = plan.settings.host.devices.front().number("driver_cuda_version");
    for (const auto& path : findCupti(plan.command.front(), static_cast<int>(driverVersion.value_or(INT_MAX)),
                                      arguments.text("--cupti"))) {
        plan.cuptiCandidates += path.string() + ':';
    }
    return plan;
}

Recording withoutPrivate(const RecordPlan& plan, Recording recording) {
    if (!plan.keepsPrivate) {
        recording.host = recording.host.anonymous();
    }
    return recording;
}

RecordedRun::RecordedRun(const RecordPlan& plan, std::map<std::string, std::string> moreEnvironment,
                         const Collect& collect) {
    const RecordingSocket listener = listenForRecorders();
    moreEnvironment.insert({{injectionVariable, offerRecorderLibrary()},
                            {messages::socketVariable, listener.name},
                            {messages::cuptiVariable, plan.cuptiCandidates}});
    std::array<int, 2> ends{};
    m_collector = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? fork() : -1;
    if (m_collector < 0) {
        throw UnavailableError("cannot start the recorder: " + std::generic_category().message(errno));
    }
    if (m_collector == 0) {
        close(ends[0]);
        becomeCollector(collect, listener, ends[1]);
    }
    m_toCollector = ends[0];
    close(ends[1]);
    close(listener.descriptor);
    try {
        m_end = m_passThrough.run(plan.command, moreEnvironment);
        send(m_toCollector, &m_end, sizeof m_end, MSG_NOSIGNAL);
    } catch (const std::system_error& error) {
        kill(m_collector, SIGKILL);
        printMessage(fmt::format("cannot run {}: {}", plan.command.front(), error.code().message()));
        m_startFailure = error.code() == std::errc::no_such_file_or_directory ? 127 : 126;
    }
}

std::string RecordedRun::readFromCollector() const {
    std::string text;
    std::array<char, 65536> buffer{};
    for (ssize_t count = 0; (count = read(m_toCollector, buffer.data(), buffer.size())) > 0;) {
        text.append(buffer.data(), count);
    }
    return text;
}

std::optional<int> RecordedRun::waitForCollector() {
    close(std::exchange(m_toCollector, -1));
    int status = -1;
    return waitpid(m_collector, &status, 0) > 0 && WIFEXITED(status) ? std::optional(WEXITSTATUS(status))
                                                                     : std::nullopt;
}

} // namespace warpfit::app
