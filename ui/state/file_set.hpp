#pragma once

#include "ui/state/device_nodes.hpp"
#include "ui/support/file_watch.hpp"
#include "ui/support/task.hpp"
#include "warpfit/workload/workload.hpp"

namespace warpfit::ui {

/// Files that were opened together as a build or as a profile, as they were when they were read.
struct FileSet {
    /// Of `allStamps` it keeps its own. Throws InputError if its profiles are too large together.
    FileSet(FileKind kind, OpenedFiles opened, const FileWatch::Stamps& allStamps);

    /// Whether it has the code that such a device would load, or with none, all code.
    [[nodiscard]] bool hasCodeFor(std::optional<ComputeCapability> device) const {
        return !workload.holdsCode || workload.codeFor == device;
    }
    /// Null if it has none.
    [[nodiscard]] const Profile* profile() const { return workload.profile ? &*workload.profile : nullptr; }
    [[nodiscard]] QString name() const { return sourcesName(workload.sources); }

    DeviceBranch branch; ///< Its rows of the tree.
    Workload workload;
    FileWatch::Stamps stamps;
};

using FileSetPointer = std::shared_ptr<const FileSet>;

// For a task's thread. With `device`, they unpack only the code that such a device would load.

/// `stamps` are taken first, so that a change during the reading is noticed.
OpenedFiles openStamped(const std::vector<FileSource>& sources, std::optional<ComputeCapability> device,
                        const Task::Control& control, FileWatch::Stamps& stamps);

/// Throws an Error unless each file gives kernels, or for a profile, launches.
FileSetPointer readFileSet(FileKind kind, const std::vector<FileSource>& sources,
                           std::optional<ComputeCapability> device, const Task::Control& control);

/// The files as if they had been read for `device`. Null for null, and if they lack that code.
FileSetPointer partFor(const FileSetPointer& files, std::optional<ComputeCapability> device);

/// Whether the profile has launches of a kernel that the build has, by its name.
bool shareAKernel(const FileSet& build, const FileSet& profile);

/// Either may be null.
WorkloadPointer joinFileSets(const FileSetPointer& build, const FileSetPointer& profile);

} // namespace warpfit::ui
