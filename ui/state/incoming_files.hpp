#pragma once

#include "ui/state/file_set.hpp"

#include <QStringList>

namespace warpfit::ui {

enum class OpeningCause : std::uint8_t {
    User,
    CommandLine, ///< Its other options win over the files.
    Restart,     ///< They were open last time, and change nothing else.
};

/// Files that were opened together, sorted by what they hold.
struct IncomingFiles {
    /// Reads them, on a task's thread. With `device`, it unpacks only the code that such a device would load.
    IncomingFiles(const std::vector<FileSource>& sources, OpeningCause why, std::optional<ComputeCapability> device,
                  const Task::Control& control);

    OpeningCause cause;
    std::vector<FileSource> readSources;
    QStringList failures; ///< Of the files that gave nothing.
    // A build and a profile have their own.
    QStringList errors;
    QStringList warnings;

    FileSetPointer build;
    FileSetPointer profile;
    FleetPointer fleet; ///< Of a folder, or of many snapshots.
    std::optional<Device> describedDevice;
    std::optional<ScenarioSet> scenarios;
    std::optional<VerificationRun> verification;
    std::vector<DeviceBranch> branches; ///< For the tree.

private:
    void takeDevices(OpenedFile& file);
};

} // namespace warpfit::ui
