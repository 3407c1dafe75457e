#include "ui/devices/device_tree_model.hpp"

#include "ui/common/qt_text.hpp"
#include "ui/common/search_proxy.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/text.hpp"

namespace warpfit::ui {
namespace {

constexpr int PathRole = Qt::UserRole + 1;
constexpr int DeviceRole = Qt::UserRole + 2;

using DevicePointer = std::shared_ptr<const Device>;

QList<QStandardItem*> headingRow(const QString& text) {
    QList<QStandardItem*> row{new QStandardItem(text), new QStandardItem};
    for (QStandardItem* item : row) {
        item->setSelectable(false);
    }
    return row;
}

QStandardItem* addHeading(QStandardItem* parent, const QString& text) {
    const auto row = headingRow(text);
    parent->appendRow(row);
    return row.front();
}

void addHint(QStandardItem* parent, const QString& text, const QString& toolTip = {}) {
    QStandardItem* hint = addHeading(parent, text);
    QFont italic;
    italic.setItalic(true);
    hint->setFont(italic);
    hint->setToolTip(toolTip.isEmpty() ? toolTip : plainToolTip(toolTip));
}

void addDevice(QStandardItem* parent, const Device& device) {
    const std::string name = singleLine(device.name());
    QString label = qs(shortName(name));
    if (device.source() == DeviceSource::Architecture) {
        label += u' ' + qs(device.text("architecture").value_or(""));
    } else if (const auto ordinal = device.ordinal()) {
        label = QStringLiteral("%1  %2").arg(QString::number(*ordinal), label);
    }
    const auto capability = device.capability();
    const QList<QStandardItem*> row{new QStandardItem(label),
                                    new QStandardItem(capability ? qs(capability->toString()) : QString())};
    const QString summary = qs(oneLineText(device));
    row.front()->setData(QVariant::fromValue(std::make_shared<const Device>(device)), DeviceRole);
    // The name is there a second time without spaces, so that "rtx4090" matches.
    row.front()->setData(QStringList{qs(name), qs(name).remove(u' '), parent->text(), row.back()->text(),
                                     qs(device.text("architecture").value_or("")),
                                     capability ? qs(capability->targetName()) : QString(), QStringLiteral("NVIDIA")}
                             .join(u' '),
                         SearchProxy::SearchTextRole);
    row.front()->setToolTip(plainToolTip(summary));
    row.back()->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
    parent->appendRow(row);
}

void collectDevices(const QAbstractItemModel& model, const QModelIndex& parent, QModelIndexList& found) {
    for (int row = 0; row < model.rowCount(parent); ++row) {
        const QModelIndex index = model.index(row, 0, parent);
        if (DeviceTreeModel::deviceAt(index) != nullptr) {
            found.append(index);
        }
        collectDevices(model, index, found);
    }
}

} // namespace

DeviceTreeModel::DeviceTreeModel(QObject* parent)
    : QStandardItemModel(0, 2, parent), m_computer(addSection(tr("This computer"))),
      m_files(addSection(tr("Opened files"))) {
    addHint(m_computer, tr("Looking for GPUs…"));
    m_files->setData(true, SearchProxy::HiddenByDefaultRole);
    addCatalog();
}

QStandardItem* DeviceTreeModel::addSection(const QString& title) {
    QStandardItem* section = addHeading(invisibleRootItem(), title);
    QFont bold;
    bold.setBold(true);
    section->setFont(bold);
    return section;
}

void DeviceTreeModel::addCatalog() {
    QStandardItem* catalog = addSection(tr("Catalog"));
    QStandardItem* bare = addSection(tr("Architectures"));
    QStandardItem* family = nullptr;
    const auto all = catalogArchitectures();
    for (std::size_t position = all.size(); position-- > 0;) {
        const Device* architecture = &all[position];
        addDevice(bare, *architecture);
        const QString familyName = qs(architecture->text("architecture").value_or(""));
        const auto capability = architecture->capability();
        for (const Device& gpu : catalogGpus()) {
            if (gpu.capability() != capability) {
                continue;
            }
            if (family == nullptr || family->text() != familyName) {
                family = addHeading(catalog, familyName);
            }
            addDevice(family, gpu);
        }
    }
}

void DeviceTreeModel::setLiveGpus(const LiveGpus& gpus) {
    m_computer->removeRows(0, m_computer->rowCount());
    for (const Device& device : gpus.devices) {
        addDevice(m_computer, device);
    }
    if (gpus.devices.empty() && gpus.problem) {
        const bool off = gpus.problem->cause == GpuProblemCause::BuiltWithoutToolkit;
        addHint(m_computer, off ? tr("Live GPUs are off") : tr("No GPU found"), qs(gpus.problem->text()));
    }
}

void DeviceTreeModel::addFile(const OpenedFile& file) {
    const QString path = qs(file.source.path.string());
    for (int row = m_files->rowCount() - 1; row >= 0; --row) {
        if (m_files->child(row)->data(PathRole) == path) {
            closeFile(m_files->child(row)->index());
        }
    }
    if (file.devices.empty()) {
        return;
    }
    m_files->setData(false, SearchProxy::HiddenByDefaultRole);
    QStandardItem* heading = addHeading(m_files, qs(displayName(file.source.path.filename())));
    heading->setData(path, PathRole);
    heading->setToolTip(plainToolTip(path));
    for (const Device& device : file.devices) {
        addDevice(heading, device);
    }
}

void DeviceTreeModel::closeFile(const QModelIndex& index) {
    if (isFile(index)) {
        m_files->removeRow(index.row());
        m_files->setData(!m_files->hasChildren(), SearchProxy::HiddenByDefaultRole);
    }
}

const Device* DeviceTreeModel::deviceAt(const QModelIndex& index) {
    return index.siblingAtColumn(NameColumn).data(DeviceRole).value<DevicePointer>().get();
}

bool DeviceTreeModel::isFile(const QModelIndex& index) {
    return index.siblingAtColumn(NameColumn).data(PathRole).isValid();
}

QModelIndex DeviceTreeModel::indexOf(const Device& device) const {
    for (const QModelIndex& index : deviceIndexes()) {
        if (*deviceAt(index) == device) {
            return index;
        }
    }
    return {};
}

QModelIndexList DeviceTreeModel::deviceIndexes() const {
    QModelIndexList found;
    collectDevices(*this, {}, found);
    return found;
}

} // namespace warpfit::ui
