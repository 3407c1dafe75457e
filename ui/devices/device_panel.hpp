#pragma once

#include "ui/devices/device_tree_model.hpp"
#include "ui/workbench.hpp"

#include <QWidget>

class QLabel;
class QLineEdit;
class QTreeView;

namespace warpfit::ui {

class SearchProxy;

/// The searchable device tree, with the reason for a missing GPU below it.
class DevicePanel : public QWidget {
    Q_OBJECT

public:
    DevicePanel(Workbench& workbench, DeviceTreeModel& model, QWidget* parent = nullptr);

    void showLiveGpus(const LiveGpus& gpus);
    void addFile(const OpenedFile& file);
    void addFleet(const FleetPointer& fleet);
    void focusSearch();
    /// Moves the selection back from a heading.
    void markCurrentDevice();

signals:
    void devicePicked();
    void hostPicked(const warpfit::Host& host);
    void fleetPicked(const warpfit::ui::FleetPointer& fleet);

private:
    void pick(const QModelIndex& index);
    void pickFirstMatch();
    void arrangeTree();
    void showMenu(const QPoint& position);

    Workbench& m_workbench;
    DeviceTreeModel& m_model;
    SearchProxy* m_proxy;
    QLineEdit* m_search;
    QTreeView* m_tree;
    QLabel* m_status;
    QString m_problem;
    /// Qt moves the current row when rows vanish, and that must not pick a device.
    bool m_rowsAreChanging = false;
};

} // namespace warpfit::ui
