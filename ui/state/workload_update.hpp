#pragma once

#include "ui/state/kernel_rows.hpp"
#include "ui/state/profile_rows.hpp"

#include <QTime>

// OpenWorkload's state, and the slow step that brings it up to date.
namespace warpfit::ui {

/// The open build or profile, with the one that it is compared with.
struct OpenSet {
    FileSetPointer files;   ///< Null if none is open. They have the code for the Kernels page.
    FileSetPointer allCode; ///< The same files with the code for every target: of a small build, or once needed.
    bool needsAllCode = false;
    bool isStale = false;
    QString problem; ///< Why the files as they are now cannot be read.
    /// When they were last read again, and when they last had other kernels. Null until then.
    QTime reloadedAt;
    QTime changedAt;

    FileSetPointer earlier;
    bool isEarlierChosen = false; ///< Otherwise it is the build as it was before it last changed.
    std::vector<FileSource> unreadEarlier;
    /// The build before it last changed, with all the code that had been read. `earlier` is one device's part of it.
    FileSetPointer beforeRebuild;
};

struct WorkloadState {
    OpenSet build;
    OpenSet profile;
    bool wereOpenedTogether = false;
    std::optional<Device> kernelsDevice;
    LaunchChoice choice;
    std::optional<Device> profileDevice;
    KernelRowsPointer kernelRows;
    ProfileRowsPointer profileRows;
};

enum class RowsCause : std::uint8_t { View, Rebuild, OtherFiles };

struct SetOutcome {
    bool wasReloaded = false;
    bool isUnreadable = false;
    QString comparisonFailure;
};

struct WorkloadUpdate {
    [[nodiscard]] const SetOutcome& outcomeOf(FileKind kind) const { return kind == FileKind::Code ? build : profile; }

    WorkloadState state;
    SetOutcome build;
    SetOutcome profile;
};

/// Reads what is stale or lacks the code that is wanted, and makes the rows whose inputs have changed.
WorkloadUpdate updateWorkload(WorkloadState state, const Task::Control& control);

} // namespace warpfit::ui
