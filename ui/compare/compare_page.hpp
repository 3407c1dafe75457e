#pragma once

#include "ui/common/read_files.hpp"
#include "ui/common/workbench_view.hpp"

class QCheckBox;
class QLabel;
class QLineEdit;
class QStackedLayout;
class QTableView;

namespace warpfit::ui {

class ComparisonModel;
class DeviceTreeModel;
class Exporter;
class SearchProxy;

/// The chosen devices side by side, or the configurations of a folder of snapshots.
class ComparePage : public WorkbenchView {
    Q_OBJECT

public:
    ComparePage(Workbench& workbench, const DeviceTreeModel& devices, Exporter& exporter, QWidget* parent = nullptr);

    /// Until a device is chosen.
    void showFleet(FleetPointer fleet);
    void focusSearch();
    [[nodiscard]] QAction* exportAction() const { return m_export; }

protected:
    void refresh() override;

private:
    QLayout* createToolRow();
    void createActions(Exporter& exporter);
    void updateActions();
    [[nodiscard]] ComparisonPointer compareChosen() const;
    [[nodiscard]] const std::vector<DeviceGroup>& columns() const;
    void editChosen(const std::function<void(std::vector<Device>&, std::vector<Device>::iterator)>& edit);

    const DeviceTreeModel& m_devices;
    FleetPointer m_fleet;
    bool m_isStale = true;
    ComparisonModel* m_model;
    SearchProxy* m_proxy;
    QLineEdit* m_search;
    QCheckBox* m_differencesOnly;
    QStackedLayout* m_stack;
    QTableView* m_table;
    QLabel* m_summary;
    QAction* m_addSelected;
    QAction* m_makeFirst;
    QAction* m_remove;
    QAction* m_clear;
    QAction* m_export;
};

} // namespace warpfit::ui
