#pragma once

#include "ui/widgets/workbench_view.hpp"

class QComboBox;
class QLabel;
class QTreeView;

namespace warpfit::ui {

class DeviceTreeModel;
class TableModel;

/// The current launch on every architecture, or on chosen GPUs.
class AcrossPanel : public WorkbenchView {
    Q_OBJECT

public:
    AcrossPanel(Workbench& workbench, const DeviceTreeModel& devices, QWidget* parent = nullptr);

protected:
    void refresh() override;

private:
    [[nodiscard]] bool showsChosen() const;
    [[nodiscard]] const std::vector<Device>& shownDevices() const;
    void removeCurrentRow();

    std::vector<Device> m_architectures; ///< Newest first.
    QComboBox* m_scope;
    TableModel* m_model;
    QTreeView* m_table;
    QLabel* m_hint;
    QAction* m_remove = nullptr;
};

} // namespace warpfit::ui
