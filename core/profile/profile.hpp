#pragma once

#include "warpfit/kernel/kernel_run.hpp"

#include <map>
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
};

inline constexpr std::int64_t longPauseNs = 5'000'000;

struct ProfiledGpu {
    std::string file;
    std::optional<Device> device; ///< Absent if the file says nothing of it.
    CallTally tally;
    std::optional<Activity> activity; ///< Absent where launches were run one by one, as Nsight Compute does.
};

/// The launches of one kernel with one shape on one model of GPU.
struct LaunchGroup {
    std::size_t gpu = 0; ///< The first in Profile::gpus of that model.
    LaunchShape shape;
    CallTally tally;
    double achievedOccupancySum = 0;
    std::int64_t achievedOccupancyCalls = 0;
};

struct ProfiledKernel {
    std::string name;           ///< Demangled.
    bool isFromLibrary = false; ///< The file says so, whatever the name.
    std::map<std::string, std::int64_t, std::less<>> nsByOperator;
    std::vector<LaunchGroup> launches;
};

inline constexpr std::string_view pytorchTrace = "PyTorch trace";
inline constexpr std::string_view ownRecording = "Warpfit recording";

/// What ran: launches grouped by kernel and shape, with their time.
struct Profile {
    std::string profiler; ///< The kind of the first file, such as pytorchTrace.
    std::vector<ProfiledGpu> gpus;
    std::vector<ProfiledKernel> kernels;
    std::vector<std::string> notes; ///< What a reader of the figures should know.

    [[nodiscard]] CallTally tally() const;
    /// The first that the files describe.
    [[nodiscard]] std::optional<Device> firstGpu() const;
    [[nodiscard]] bool ranOn(const Device& device) const;
};

/// Whether launches fit the two alike: the name, capability and SM count are the same.
bool isSameModel(const std::optional<Device>& one, const std::optional<Device>& other);

/// One profile of several, such as a job's ranks. Throws InputError past the limit on shapes.
Profile mergeProfiles(std::vector<Profile> profiles);

} // namespace warpfit
