#include "ui/devices/device_picker.hpp"

#include "ui/common/qt_text.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/device/device_text.hpp"

#include <QCompleter>
#include <QLineEdit>

namespace warpfit::ui {

DevicePicker::DevicePicker(Workbench& workbench, const DeviceTreeModel& devices, QWidget* parent)
    : QComboBox(parent), m_workbench(workbench), m_devices(devices) {
    setObjectName("devicePicker");
    setAccessibleName(tr("Add a GPU"));
    setEditable(true);
    setInsertPolicy(NoInsert);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(12);
    lineEdit()->setPlaceholderText(tr("Add a GPU…"));
    completer()->setFilterMode(Qt::MatchContains);
    completer()->setCompletionMode(QCompleter::PopupCompletion);
    connect(this, &QComboBox::activated, this, &DevicePicker::add);
    connect(lineEdit(), &QLineEdit::returnPressed, this, [this] {
        const Device* named = findInCatalog(currentText().toStdString());
        if (!currentText().isEmpty()) {
            add(findText(named != nullptr ? qs(labelledName(*named)) : currentText(), Qt::MatchContains));
        }
    });
}

void DevicePicker::showPopup() {
    listDevices();
    QComboBox::showPopup();
}

void DevicePicker::focusInEvent(QFocusEvent* event) {
    listDevices();
    QComboBox::focusInEvent(event);
}

void DevicePicker::listDevices() {
    const QModelIndexList indexes = m_devices.deviceIndexes();
    if (std::ranges::equal(indexes, m_listed, [](const auto& index, const auto& listed) { return listed == index; })) {
        return;
    }
    m_listed = {indexes.begin(), indexes.end()};
    clear();
    QStringList names;
    for (const QModelIndex& index : indexes) {
        const Device& device = *DeviceTreeModel::deviceAt(index);
        names << (device.source() == DeviceSource::File
                      ? tr("%1: %2").arg(index.parent().data().toString(), index.data().toString())
                      : qs(labelledName(device)));
    }
    addItems(names);
    setCurrentIndex(-1);
}

void DevicePicker::add(int row) {
    if (const Device* device = DeviceTreeModel::deviceAt(m_listed.value(row))) {
        m_workbench.addChosenDevice(*device);
        setCurrentIndex(-1);
        clearEditText();
    }
}

} // namespace warpfit::ui
