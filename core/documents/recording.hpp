#pragma once

#include "warpfit/device/host.hpp"
#include "warpfit/kernel/kernel.hpp"
#include "warpfit/profile/profile.hpp"
#include "warpfit/profile/timeline/timeline.hpp"
#include "warpfit/support/capture_folder.hpp" // IWYU pragma: export
#include "warpfit/support/lines.hpp"

namespace warpfit {

struct ProgramEnd {
    int exitStatus = 0;
    int signal = 0; ///< Or the one that ended it.
};

struct RecordedKernel {
    std::string symbol;
    std::optional<Kernel> code; ///< From the cubin that was loaded. Its `file` is the kept cubin's name, or empty.
};

struct RecordedGpu {
    std::size_t device = 0; ///< Its place among the host's.
    Activity activity;
};

struct RecordedGroup {
    std::size_t kernel = 0;
    std::size_t gpu = 0;
    LaunchShape shape; ///< Without what the kernel's code gives.
    CallTally tally;
    ReplayPointer replay; ///< At most one group of a kernel has one.
};

/// A call of the driver's that held the CPU up.
struct RecordedCall {
    std::string function; ///< Or capturePause.
    std::uint32_t process = 0;
    std::int64_t startNs = 0;
    std::int64_t endNs = 0;
};

/// Stands for the time that the program was held while a launch was captured.
inline constexpr std::string_view capturePause = "pause";

/// One thing after another, for as much of the run as shows its steps. Version 1 has none.
struct RecordedTimeline {
    std::vector<GpuEvent> events; ///< Their kernel and GPU are places among the recording's.
    std::vector<RecordedCall> calls;
    bool isCut = false; ///< It does not reach back to the program's start.
};

/// Processes that used CUDA, by what became of their recording.
struct ProcessCounts {
    std::int64_t all = 0;
    std::int64_t cutShort = 0;
    std::int64_t stillRunning = 0;
    std::int64_t failed = 0;
    std::int64_t ownProfilerRefused = 0;
    std::int64_t ownProfilerWasFirst = 0;
    std::int64_t ownProfilerTookOver = 0;
    std::int64_t unseen = 0; ///< They never loaded the recorder, and are not among `all`.
};

/// What `warpfit-cli record` saw of one command.
struct Recording {
    Host host;
    std::optional<std::vector<std::string>> command;
    std::optional<ProgramEnd> end; ///< Absent while the command runs.
    std::optional<std::pair<std::int64_t, std::int64_t>> fromToUnixMs;
    std::int64_t skipNs = 0;
    std::optional<std::int64_t> durationNs;
    std::optional<std::int64_t> cuptiVersion;
    std::optional<std::string> codeFolder;    ///< Its name; it lies beside the recording.
    std::optional<std::string> captureFolder; ///< The way to a kept capture, from the recording's folder.

    ProcessCounts processes;
    std::int64_t droppedRecords = 0;
    std::int64_t launchesOutside = 0; ///< Skipped, or seen past the duration.
    std::vector<std::string> problems;

    std::vector<RecordedGpu> gpus;
    std::vector<RecordedKernel> kernels;
    std::vector<RecordedGroup> groups;
    RecordedTimeline timeline;

    /// The command succeeded, and no launch was lost.
    [[nodiscard]] bool isWhole() const;
};

inline constexpr std::string_view recordingFormat = "warpfit-recording";
/// Of the copy that is kept when a run fails.
inline constexpr std::string_view earlierRecordingSuffix = ".previous";

std::string writeRecording(const Recording& recording);

/// Throws InputError, also for a newer version. One that is cut off among its launches is visited first.
void forEachRecording(Lines lines, const std::function<void(const Recording&)>& visit);

} // namespace warpfit
