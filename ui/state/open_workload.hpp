#pragma once

#include "ui/state/workload_update.hpp"

namespace warpfit::ui {

/// The open build and the open profile, and what the Kernels and Profile pages show of the two together. It reads them
/// again when their files change or a device needs other code, and works the rows out off the GUI thread.
/// A FileKind here is Code or Profile.
class OpenWorkload : public QObject {
    Q_OBJECT

public:
    explicit OpenWorkload(QObject* parent);

    /// Ahead of the rows while the task runs.
    [[nodiscard]] const OpenSet& set(FileKind kind) const {
        return kind == FileKind::Code ? m_state.build : m_state.profile;
    }
    /// What the Kernels page lists: the build, or without one the profile.
    [[nodiscard]] FileKind listedKind() const { return m_state.build.files ? FileKind::Code : FileKind::Profile; }
    [[nodiscard]] std::vector<FileSource> sources(FileKind kind) const;
    /// Null if no profile is open.
    [[nodiscard]] const Profile* profile() const;
    /// Absent while each launch is judged on the GPU that it ran on.
    [[nodiscard]] const std::optional<Device>& profileDevice() const { return m_state.profileDevice; }
    // These are null until there are some.
    [[nodiscard]] const KernelRowsPointer& kernelRows() const { return m_state.kernelRows; }
    [[nodiscard]] const ProfileRowsPointer& profileRows() const { return m_state.profileRows; }
    [[nodiscard]] Task& task() const { return *m_task; }

    /// A profile is joined with the build if the two share a kernel, or if it `comesWithBuild`.
    void open(FileKind kind, FileSetPointer files, bool comesWithBuild = false);
    void close(FileKind kind);
    /// With no files, the comparison ends.
    void compareWith(FileKind kind, std::vector<FileSource> earlier);
    void reload(FileKind kind);
    /// Fills the build's OpenSet::allCode, now and after each rebuild.
    void readAllCode();
    /// With no device, all code is listed.
    void setKernelView(std::optional<Device> device, LaunchChoice choice);
    void setProfileDevice(std::optional<Device> device);

signals:
    /// Before its files are replaced by `coming`.
    void opening(warpfit::ui::FileKind kind, const warpfit::ui::FileSetPointer& coming);
    void closed(const std::vector<warpfit::FileSource>& sources);
    /// Also when only a set's problem is new. `before` may be null.
    void kernelRowsChanged(warpfit::ui::RowsCause cause, const warpfit::ui::KernelRowsPointer& before);
    void profileRowsChanged();
    /// Its files have changed, and may now be from another GPU.
    void profileReread(const warpfit::ui::FileSetPointer& before);
    /// After each piece of work, and after the signals for its rows.
    void updated();
    /// What was asked of that kind of files could not be done. The rows are as before.
    void failed(warpfit::ui::FileKind kind, const QString& message);

private:
    OpenSet& edit(FileKind kind) { return kind == FileKind::Code ? m_state.build : m_state.profile; }
    [[nodiscard]] FileWatch& watchOf(FileKind kind) const {
        return kind == FileKind::Code ? *m_buildWatch : *m_profileWatch;
    }
    void update();
    void take(const WorkloadUpdate& update);

    WorkloadState m_state;
    bool m_listsOtherFiles = false; ///< Than the kernel rows do.
    Task* m_task;
    FileWatch* m_buildWatch;
    FileWatch* m_profileWatch;
};

} // namespace warpfit::ui
