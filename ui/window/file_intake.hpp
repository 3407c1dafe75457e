#pragma once

#include "ui/state/incoming_files.hpp"
#include "ui/widgets/file_dialog.hpp"

#include <QFileDialog>

#include <deque>

class QMenu;
class QMimeData;

namespace warpfit::ui {

/// Every way in which a file reaches the window: dialogs, drops, pastes and the recent list. It reads them off
/// the GUI thread, in the order they came.
class FileIntake : public QObject {
    Q_OBJECT

public:
    /// `context` is asked at each opening.
    FileIntake(QWidget* window, std::function<OpeningContext()> context, bool usesSettings);

    void open(std::vector<FileSource> sources, OpeningCause cause = OpeningCause::User);
    /// A trace that comes with the program.

    [[nodiscard]] Task& task() const { return *m_task; }
    [[nodiscard]] QAction* openAction() const { return m_open; }
    [[nodiscard]] QAction* openFolderAction() const { return m_openFolder; }
    [[nodiscard]] QAction* pasteAction() const { return m_paste; }
    [[nodiscard]] QMenu* recentMenu() const { return m_recentMenu; }

    /// Lets files and reports that are dropped or pasted on the window's one-line boxes open as well.
    void watchTextBoxes();

signals:
    /// CUDA source has no figures until it is compiled.
    void cudaSourceOpened(const std::filesystem::path& path);
    void opened(const warpfit::ui::IncomingFiles& files);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void ask(QFileDialog::FileMode mode);
    void take(const QMimeData* data);
    void readQueued();
    void remember(const std::vector<FileSource>& sources);
    /// Makes the same edit to the saved list, which other windows may have added to.
    void editRecent(const std::function<QStringList(const QStringList&)>& edit);
    void showRecent(const QStringList& paths);

    QWidget* m_window;
    std::function<OpeningContext()> m_context;
    bool m_usesSettings;
    Task* m_task;
    QAction* m_open;
    QAction* m_openFolder;
    QAction* m_paste;
    QMenu* m_recentMenu;
    QStringList m_recent;
    std::deque<std::pair<std::vector<FileSource>, OpeningCause>> m_queued;
    int m_pasteCount = 0;
};

} // namespace warpfit::ui
