#pragma once

#include "ui/devices/device_nodes.hpp"
#include "ui/kernels/kernel_rows.hpp"
#include "ui/profile/opened_profile.hpp"

#include <QFileDialog>

class QMenu;
class QMimeData;

namespace warpfit::ui {

/// Files that were opened together, with all that is slow to make of them.
struct Arrival {
    explicit Arrival(ReadFiles files);

    ReadFiles read; ///< Without the kernels and profiles.
    ProfilePointer profile;
    BuildPointer build;
    std::vector<DeviceBranch> branches;
};

/// Every way in which a file reaches the window: dialogs, drops, pastes and the recent list. It reads them off
/// the GUI thread, in the order they came.
class FileIntake : public QObject {
    Q_OBJECT

public:
    /// `device` is asked at each opening whose code to unpack.
    FileIntake(QWidget* window, std::function<std::optional<ComputeCapability>()> device, bool usesSettings);

    void open(const std::vector<FileSource>& sources);

    [[nodiscard]] Task& task() const { return *m_task; }
    [[nodiscard]] QAction* openAction() const { return m_open; }
    [[nodiscard]] QAction* openFolderAction() const { return m_openFolder; }
    [[nodiscard]] QAction* pasteAction() const { return m_paste; }
    [[nodiscard]] QMenu* recentMenu() const { return m_recentMenu; }

    /// Lets files and reports that are dropped or pasted on the window's one-line boxes open as well.
    void watchTextBoxes();

signals:
    /// CUDA source has no figures until it is compiled.
    void sourceArrived(const std::filesystem::path& path);
    void opened(const warpfit::ui::Arrival& arrival);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void ask(QFileDialog::FileMode mode);
    void take(const QMimeData* data);
    void readQueued();
    void remember(const ReadFiles& read);
    /// Makes the same edit to the saved list, which other windows may have added to.
    void editRecent(const std::function<QStringList(const QStringList&)>& edit);
    void showRecent(const QStringList& paths);

    QWidget* m_window;
    std::function<std::optional<ComputeCapability>()> m_device;
    bool m_usesSettings;
    Task* m_task;
    QAction* m_open;
    QAction* m_openFolder;
    QAction* m_paste;
    QMenu* m_recentMenu;
    QStringList m_recent;
    std::vector<FileSource> m_queued;
    int m_pasteCount = 0;
};

} // namespace warpfit::ui
