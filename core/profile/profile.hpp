#pragma once

#include "warpfit/kernel/kernel_run.hpp"

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace warpfit {

/// A number of launches, and the time of those that have one.
struct CallTally {
    std::int64_t calls = 0;
    std::int64_t timedCalls = 0;
    std::int64_t totalNs = 0;

    /// Absent if no call has a time.
    [[nodiscard]] std::optional<std::int64_t> timeNs() const {
        return timedCalls > 0 || calls == 0 ? std::optional(totalNs) : std::nullopt;
    }
    /// Throws InputError if the time no longer fits.
    CallTally& operator+=(const CallTally& other);
};

/// When a GPU ran kernels, from the start of its first to the end of its last.
struct Activity {
    std::int64_t spanNs = 0;
    std::int64_t busyNs = 0;
    std::int64_t longPausesNs = 0; ///< The part of the idle time that is in gaps of longPauseNs or more.
    std::int64_t copiesNs = 0;
    std::int64_t leftOutNs = 0; ///< Pauses for start-up or for the profiler. They are no part of the span.

    Activity& operator+=(const Activity& other);
};

struct StepProfile;

/// Where and when a file says that a GPU worked.
struct GpuShift {
    std::optional<std::int64_t> rank;
    std::int64_t number = 0;
    std::int64_t fromNs = 0;
    std::int64_t toNs = 0;

    bool operator==(const GpuShift&) const = default;
};

inline constexpr std::int64_t longPauseNs = 5'000'000;

struct ProfiledGpu {
    std::string file;
    std::optional<Device> device; ///< Absent if the file says nothing of it.
    CallTally tally;
    std::optional<Activity> activity;         ///< Absent where launches were run one by one, as Nsight Compute does.
    std::shared_ptr<const StepProfile> steps; ///< Null without start times.
    std::optional<GpuShift> shift;            ///< Only where the clock is the same in all files.
};

/// The launches of one kernel with one shape on one model of GPU.
struct LaunchGroup {
    std::size_t gpu = 0; ///< The first in Profile::gpus of that model.
    LaunchShape shape;
    CallTally tally;
    double achievedOccupancySum = 0;
    std::int64_t achievedOccupancyCalls = 0;
    ReplayPointer replay;

    /// Of several, it keeps the first that has times.
    void offerReplay(const ReplayPointer& other);
};

struct ProfiledKernel {
    std::string name;           ///< Demangled.
    bool isFromLibrary = false; ///< The file says so, whatever the name.
    std::map<std::string, std::int64_t, std::less<>> nsByOperator;
    std::vector<LaunchGroup> launches;
};

inline constexpr std::string_view pytorchTrace = "PyTorch trace";
inline constexpr std::string_view ownRecording = "Warpfit recording";
/// The name under which graphs are listed that a profiler timed without their kernels.
inline constexpr std::string_view wholeGraphs = "CUDA graphs";

/// What tells one file's launches from another's.
struct ProfiledRun {
    std::string file;
    std::string profiler;
    std::int64_t kernelsNs = 0; ///< Without whole graphs.
    std::int64_t totalNs = 0;
    GpuShift firstShift;
};

/// What ran: launches grouped by kernel and shape, with their time.
struct Profile {
    std::string profiler; ///< The kind of the first file, such as pytorchTrace.
    std::vector<ProfiledGpu> gpus;
    std::vector<ProfiledKernel> kernels;
    std::vector<std::string> notes; ///< What a reader of the figures should know.
    std::vector<ProfiledRun> runs;
    bool isCutToDuration = false; ///< A faster program has then done more, and has not ended sooner.
    bool mayLackGraphs = false;   ///< What looks idle may be a graph that the file leaves out.

    [[nodiscard]] CallTally tally() const;
    /// The first that the files describe.
    [[nodiscard]] std::optional<Device> firstGpu() const;
    [[nodiscard]] bool ranOn(const Device& device) const;
};

/// Whether launches fit the two alike: the name, capability and SM count are the same.
bool isSameModel(const std::optional<Device>& one, const std::optional<Device>& other);

/// Keeps one trace from counting twice: named twice, beside its packed copy, or as both nsys's database and its CSV.
class RepeatFilter {
public:
    static constexpr std::string_view warning = "it is left out, as another file has the same launches";

    /// False for a repeat. Throws InputError if only some of its runs are.
    bool admits(const Profile& profile);

private:
    std::multimap<std::int64_t, ProfiledRun> m_runsByTime;
};

/// One profile of several, such as a job's ranks. Runs of one GPU add up on it. Throws InputError past the limit on
/// shapes.
Profile mergeProfiles(std::vector<Profile> profiles);

} // namespace warpfit
