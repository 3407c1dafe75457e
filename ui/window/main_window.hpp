#pragma once

#include "ui/window/window_request.hpp"
#include "ui/workbench.hpp"

#include <QMainWindow>

#include <exception>

class QTabWidget;

namespace warpfit::ui {

class Banner;
class DevicePanel;
class DeviceTreeModel;
class Exporter;
class FileIntake;
class KernelsPage;
class OccupancyPage;
class PropertiesPage;
class Task;
struct ReadFiles;

/// Connects the device tree, the pages and the menus.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// Throws InputError for an unknown page.
    explicit MainWindow(WindowRequest request = {});

    [[nodiscard]] Workbench& workbench() const { return *m_workbench; }
    /// Whether the driver has answered and all other background work is done.
    [[nodiscard]] bool isSettled() const;
    /// Throws the first error in carrying out the request, which the window also shows.
    void rethrowRequestError() const;

signals:
    void settled();

protected:
    void showEvent(QShowEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void createLayout();
    void createMenus();
    void createFileMenu(QMenu* exportMenu);
    void connectParts();
    void applyRequest();
    void showPage(const std::string& name);
    void refreshGpus();
    void takeGpus(const LiveGpus& gpus);
    void takeFiles(ReadFiles& read);
    void takeScenarios(ScenarioSet set, bool fromCommandLine);
    void focusPageSearch();

    WindowRequest m_request;
    Workbench* m_workbench;
    DeviceTreeModel* m_devices;
    Task* m_driverTask;
    FileIntake* m_intake;
    Exporter* m_exporter;
    DevicePanel* m_devicePanel;
    QWidget* m_pageArea;
    Banner* m_banner;
    QTabWidget* m_pages;
    PropertiesPage* m_propertiesPage;
    OccupancyPage* m_occupancyPage;
    KernelsPage* m_kernelsPage;
    bool m_started = false;
    bool m_driverAnswered = false;
    std::exception_ptr m_requestError;
};

} // namespace warpfit::ui
