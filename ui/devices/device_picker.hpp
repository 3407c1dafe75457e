#pragma once

#include "ui/devices/device_tree_model.hpp"
#include "ui/state/workbench.hpp"

#include <QComboBox>

class QStringListModel;

namespace warpfit::ui {

/// A box that adds any of the tree's devices to the chosen ones, by typing or from its list.
class DevicePicker : public QComboBox {
    Q_OBJECT

public:
    DevicePicker(Workbench& workbench, const DeviceTreeModel& devices, QWidget* parent = nullptr);

    void showPopup() override;

protected:
    void focusInEvent(QFocusEvent* event) override;

private:
    void listDevices();
    void add(int row);
    void addDevice(const Device& device);

    Workbench& m_workbench;
    const DeviceTreeModel& m_devices;
    QStringListModel* m_names;
    std::vector<const DeviceNode*> m_listed; ///< Empty while the names are out of date.
};

} // namespace warpfit::ui
