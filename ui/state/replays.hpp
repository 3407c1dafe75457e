#pragma once

#include "ui/state/capture_folder.hpp"
#include "ui/state/window_request.hpp"
#include "ui/state/workbench.hpp"
#include "warpfit/kernel/placed_replay.hpp"

#include <set>

namespace warpfit::ui {

using PlacedReplayPointer = std::shared_ptr<const PlacedReplay>;

/// The part of the workbench that holds measured times: the open profile's, those measured since, and the capture that
/// this window made. Workbench::changed() tells of any change.
class Replays : public QObject {
    Q_OBJECT

public:
    explicit Replays(Workbench& workbench);

    /// Opens one of ProfileRows::timed(), and leaves the page in front as it is.
    void open(std::size_t number);
    /// Opens the first of a profile that has just come in, once its rows are there. The options' page and inputs win.
    void openFirstOf(FileSetPointer profile, const WindowRequest& options);

    /// The open kernel's, as its file has it. Null if it has none.
    [[nodiscard]] ReplayPointer saved() const;
    /// The same, with what was measured since.
    [[nodiscard]] ReplayPointer latest() const;
    /// The open kernel's run, with latest() while its times are shown. Null if it has none.
    [[nodiscard]] KernelRunPointer latestRun() const;
    /// Null unless the open kernel has times, and they hold for its code on the selected GPU.
    [[nodiscard]] PlacedReplayPointer shown() const;
    /// Null unless the open kernel has times of another model of GPU than the selected one.
    [[nodiscard]] const Device* otherGpu() const;
    void takeMeasured(const ReplayPointer& saved, ReplayPointer latest);

    /// The variant that the launch stands on.
    [[nodiscard]] std::optional<std::size_t> current() const;
    /// The one that the user chose, while the launch stands on it.
    [[nodiscard]] std::optional<std::size_t> chosen() const;
    /// Sets the launch to a variant of shown().
    void choose(std::size_t place);
    /// Of the variants that the launch stands for, it is this one from now on.
    void prefer(std::size_t place);
    /// `after` with the grid that its block size needs, unless the user has set a grid of their own.
    [[nodiscard]] Launch withFollowingGrid(const Launch& before, const Launch& after) const;

    void setLiveGpus(std::vector<Device> gpus);
    [[nodiscard]] bool hasLiveGpu() const { return !m_liveGpus.empty(); }
    /// Times are shown, their capture is at hand, and this computer has such a GPU.
    [[nodiscard]] bool canMeasure() const;
    /// It is kept until another takes its place, or `recording` is no longer the open profile.
    void adoptCapture(CaptureFolderPointer folder, const std::filesystem::path& recording);
    /// This window made the open kernel's.
    [[nodiscard]] bool isOwnCapture() const;

private:
    struct Opening {
        FileSetPointer profile;
        Launch launch;
        std::vector<Input> inputs;
        bool bringsPageToFront = false;
    };
    struct Measured {
        ReplayPointer saved;
        ReplayPointer latest;
    };

    [[nodiscard]] const KernelRun* run() const;
    [[nodiscard]] bool isRecordingAmong(const std::vector<FileSource>& sources) const;
    void followRows();
    void followSavedAgain(const ProfileRows& rows);
    void dropCapture();

    Workbench& m_workbench;
    std::optional<Opening> m_opening;
    std::vector<Measured> m_measured;
    std::optional<VariantChange> m_preferred;
    std::vector<Device> m_liveGpus;
    CaptureFolderPointer m_capture;
    std::filesystem::path m_recording;
    std::set<std::filesystem::path> m_droppedFolders;
    mutable PlacedReplayPointer m_placed; ///< The last that was shown, since every move of a slider asks for it.
};

} // namespace warpfit::ui
