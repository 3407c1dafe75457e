#pragma once

#include "ui/state/file_set.hpp"

#include <QStringList>

namespace warpfit::ui {

enum class OpeningCause : std::uint8_t {
    User,
    CommandLine, ///< Its other options win over the files.
    Restart,     ///< They were open last time, and change nothing else.
};

/// A host in the tree, with the texts that told of it.
struct PastedHost {
    HealthPointer health;
    std::vector<FileSource> sources;
};

/// What the window shows as files are opened.
struct OpeningContext {
    std::optional<ComputeCapability> device; ///< Only the code that such a device would load is unpacked.
    std::optional<PastedHost> pastedHost;    ///< Another output of it adds to it.
};

/// Files that were opened together, sorted by what they hold.
struct IncomingFiles {
    /// Reads them, on a task's thread.
    IncomingFiles(const std::vector<FileSource>& sources, OpeningCause why, const OpeningContext& context,
                  const Task::Control& control);

    [[nodiscard]] bool wantsHostPage() const;

    OpeningCause cause;
    std::vector<FileSource> readSources;
    QStringList failures; ///< Of the files that gave nothing.
    // A build and a profile have their own.
    QStringList errors;
    QStringList warnings;

    FileSetPointer build;
    FileSetPointer profile;
    FleetPointer fleet; ///< Of a folder, or of many snapshots.
    HealthPointer health;
    std::vector<CudaError> cudaErrors;
    std::optional<Device> describedDevice;
    std::optional<ScenarioSet> scenarios;
    std::optional<VerificationRun> verification;
    std::vector<DeviceBranch> branches; ///< For the tree.

private:
    void takeDevices(OpenedFile& file);
    void takeHosts(std::vector<OpenedFile>& files, const std::optional<PastedHost>& earlier);
};

} // namespace warpfit::ui
