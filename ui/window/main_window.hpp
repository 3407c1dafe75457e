#pragma once

#include "ui/window/window_request.hpp"
#include "ui/workbench.hpp"
#include "warpfit/formats/open_file.hpp"

#include <QMainWindow>

#include <exception>

class QTabWidget;

namespace warpfit::ui {

class Banner;
class DevicePanel;
class DeviceTreeModel;
class Exporter;
class Loader;
class OccupancyPage;
class PropertiesPage;

/// Connects the device tree, the pages and the menus.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// Throws InputError for an unknown page.
    explicit MainWindow(WindowRequest request = {});

    [[nodiscard]] Workbench& workbench() const { return *m_workbench; }
    /// Whether the driver has answered and every file has been read.
    [[nodiscard]] bool isSettled() const;
    /// Throws the first error in carrying out the request, which the window also shows.
    void rethrowRequestError() const;

signals:
    void settled();

protected:
    void showEvent(QShowEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void createLayout();
    void createMenus();
    void createFileMenu(QMenu* exportMenu);
    void connectParts();
    void applyRequest();
    void showPage(const std::string& name);
    void askForFiles();
    void takeGpus(const LiveGpus& gpus);
    void takeFiles(const std::vector<OpenedFile>& files, const QStringList& errors);

    WindowRequest m_request;
    Workbench* m_workbench;
    DeviceTreeModel* m_devices;
    Loader* m_loader;
    Exporter* m_exporter;
    DevicePanel* m_devicePanel;
    QWidget* m_pageArea;
    Banner* m_banner;
    QTabWidget* m_pages;
    PropertiesPage* m_propertiesPage;
    OccupancyPage* m_occupancyPage;
    bool m_started = false;
    bool m_driverAnswered = false;
    std::exception_ptr m_requestError;
};

} // namespace warpfit::ui
