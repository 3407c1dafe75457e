#pragma once

#include "ui/state/window_request.hpp"
#include "ui/state/workbench.hpp"

#include <QMainWindow>

#include <exception>

class QStackedLayout;
class QToolBar;

namespace warpfit::ui {

class Banner;
class DeviceHeader;
class DevicePanel;
class DeviceTreeModel;
class Exporter;
class ExportMenu;
class FileIntake;
class HostFollower;
class LiveGpuSource;
class PageTabs;
class RecordDialog;
class StartPage;
class TreeFiles;
struct IncomingFiles;
struct Subject;

/// Connects the device tree, the pages and the menus.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// Throws InputError for an unknown page.
    explicit MainWindow(WindowRequest request = {});
    ~MainWindow() override;

    [[nodiscard]] Workbench& workbench() const { return *m_workbench; }
    /// Whether the driver has answered and all other background work is done.
    [[nodiscard]] bool isSettled() const;
    /// Throws the first error in carrying out the request, which the window also shows.
    void rethrowRequestError() const;
    /// The page in front, or with a name, that page or part of one. Its page comes to the front. Throws InputError.
    [[nodiscard]] Subject subjectNamed(const std::optional<std::string>& name);
    /// For after closing. It stops all reading, waits for the files that are being saved, and says why any failed.
    QStringList finishSaving();

signals:
    void settled();

protected:
    void showEvent(QShowEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void createLayout();
    void createMenus();
    QAction* createFileMenu(ExportMenu* exportMenu);
    void createViewMenu();
    void connectParts();
    void connectNavigation();
    void applyRequest();
    void start();
    /// The pages, or what stands in for them.
    void showInFront(QWidget* view);
    void showTitle();
    RecordDialog& showRecordDialog();
    void saveScenarios();
    void saveSnapshot();
    void takeGpus(const LiveGpus& gpus);
    void showIncomingFiles(const IncomingFiles& files);

    WindowRequest m_request;
    Workbench* m_workbench;
    DeviceTreeModel* m_devices;
    LiveGpuSource* m_gpus;
    FileIntake* m_intake;
    QAction* m_record;
    Exporter* m_exporter;
    DevicePanel* m_devicePanel;
    DeviceHeader* m_deviceHeader;
    QToolBar* m_toolBar;
    Banner* m_banner;
    StartPage* m_startPage;
    QStackedLayout* m_views;
    PageTabs* m_pages = nullptr;
    TreeFiles* m_files = nullptr;
    HostFollower* m_hosts = nullptr;
    bool m_started = false;
    bool m_hasUserActed = false;
    bool m_driverAnswered = false;
    std::exception_ptr m_requestError;
};

} // namespace warpfit::ui
