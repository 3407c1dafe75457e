#pragma once

#include "warpfit/workload/open_files.hpp"

namespace warpfit {

struct ProfileSummary;

/// The builds and profiles of some files, as one value. Every question about kernels is asked of it.
struct Workload {
    std::vector<FileSource> sources; ///< Those that gave something.
    std::vector<UnreadFile> unread;
    bool holdsCode = false;
    std::optional<ComputeCapability> codeFor; ///< It lacks the code that such a device would not load.
    Build build;                              ///< The compiled kernels, and the messages of all the files.
    std::optional<Profile> profile;
    std::vector<SingleLaunch> singleLaunches;

    /// Nothing in the files was cut short or unreadable.
    [[nodiscard]] bool isWhole() const { return unread.empty() && build.errors.empty() && build.gaps.empty(); }
    /// A message for each file, or part of one, that is cut short or unreadable.
    [[nodiscard]] std::vector<std::string> missing() const;
    /// For a gate: the files that gave nothing.
    [[nodiscard]] std::vector<std::string> unreadParts() const;
    /// The file on disk that a kernel of the build is in. Empty for a paste, and for a kernel of other files.
    [[nodiscard]] std::filesystem::path fileOf(const Kernel& kernel) const;
};

using WorkloadPointer = std::shared_ptr<const Workload>;

/// Builds come before profiles, in whatever order they were named. A file with neither counts as unread.
/// Throws InputError if the profiles are too large together.
Workload joinFiles(OpenedFiles opened);

WorkloadPointer workloadOf(OpenedFile file);

/// What joinFiles() would make of the files of both, but with the launches of `profiles` alone.
Workload joinWorkloads(Workload builds, Workload profiles);

/// openFiles() and joinFiles().
WorkloadPointer openWorkload(std::span<const Source> sources, const OpenOptions& options = {});

/// The profile with what the build adds, on `device` or as it was recorded. Throws InputError if there is none.
std::shared_ptr<const ProfileSummary> summarizeProfile(const Workload& workload,
                                                       const std::optional<Device>& device = {});

} // namespace warpfit
