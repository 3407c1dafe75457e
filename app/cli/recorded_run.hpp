#pragma once

#include "app/cli/pass_through.hpp"
#include "app/options/command_line.hpp"
#include "warpfit/record/collecting.hpp"

// What `record` and `replay` share: running a command under the recorder.
namespace warpfit::app {

struct RecordPlan {
    std::vector<std::string> command;
    std::filesystem::path output;
    std::optional<std::filesystem::path> codeFolder;
    std::size_t top = 0;
    bool keepsPrivate = false;
    Recording settings;
    std::string cuptiCandidates;
};

/// Those that planRecording() reads, and then the command's own.
std::vector<Parameter> withRecordingParameters(const std::vector<Parameter>& own);

/// So that this one stays free of the driver and its threads. Throws UnavailableError if there is no GPU.
Host hostFromAnotherProcess();

/// Throws InputError, and UnavailableError if nothing could be recorded.
RecordPlan planRecording(const Arguments& arguments, std::string_view commandName);

/// Not sooner than it is saved, since the UUIDs tell which GPU a process means.
Recording withoutPrivate(const RecordPlan& plan, Recording recording);

/// The command has ended when this is made. The process must have one thread.
class RecordedRun {
public:
    /// It runs in a session of its own, so that it outlives whatever ends the command's group. The command's ProgramEnd
    /// comes on the socket `toParent`.
    using Collect = std::function<ExitStatus(const RecordingSocket& listener, int toParent)>;

    /// Throws UnavailableError.
    RecordedRun(const RecordPlan& plan, std::map<std::string, std::string> moreEnvironment, const Collect& collect);

    /// The status that a shell would give, if the command could not be started. That has been said.
    [[nodiscard]] std::optional<int> startFailure() const { return m_startFailure; }
    [[nodiscard]] const ProgramEnd& end() const { return m_end; }
    [[nodiscard]] PassThrough& passThrough() { return m_passThrough; }

    /// All that the collector sends.
    [[nodiscard]] std::string readFromCollector() const;
    /// It closes the socket first. Absent if the collector did not exit.
    std::optional<int> waitForCollector();

private:
    PassThrough m_passThrough;
    pid_t m_collector = -1;
    int m_toCollector = -1;
    std::optional<int> m_startFailure;
    ProgramEnd m_end;
};

} // namespace warpfit::app
