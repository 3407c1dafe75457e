#include "ui/devices/device_tree_model.hpp"

#include "ui/common/qt_text.hpp"
#include "ui/common/search_proxy.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/support/text.hpp"

#include <map>

namespace warpfit::ui {
namespace {

constexpr int PathRole = Qt::UserRole + 1;
constexpr int DeviceRole = Qt::UserRole + 2;
constexpr int HostRole = Qt::UserRole + 3;
constexpr int FleetRole = Qt::UserRole + 4;

using HostPointer = std::shared_ptr<const Host>;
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

QStandardItem* addDevice(QStandardItem* parent, const Device& device) {
    const std::string name = singleLine(device.name());
    QString label = qs(shortName(name));
    if (device.source() == DeviceSource::Architecture) {
        label += u' ' + qs(device.text("architecture").value_or(""));
    } else if (const auto ordinal = device.ordinal()) {
        label = QStringLiteral("%1  %2").arg(QString::number(*ordinal), label);
    } else if (visibilityOf(device) != Visibility::Visible) {
        label = QStringLiteral("%1: %2").arg(qs(placeLabel(device)), label);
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
    return row.front();
}

void makeSelectable(QStandardItem* heading, int role, const QVariant& value) {
    heading->setData(value, role);
    heading->setSelectable(value.isValid());
}

/// MIG slices go under their GPU.
void addHostDevices(QStandardItem* heading, const HostPointer& host) {
    makeSelectable(heading, HostRole, QVariant::fromValue(host));
    std::map<const Device*, QStandardItem*> items;
    for (const Device& device : host->devices) {
        if (host->parentOf(device) == nullptr) {
            items[&device] = addDevice(heading, device);
        }
    }
    for (const Device& device : host->devices) {
        if (const Device* whole = host->parentOf(device)) {
            addDevice(items.at(whole), device);
        }
    }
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
    makeSelectable(m_computer, HostRole, {});
    if (const auto host = std::make_shared<const Host>(gpus.host()); !host->devices.empty()) {
        addHostDevices(m_computer, host);
    } else if (gpus.problem) {
        const bool off = gpus.problem->cause == GpuProblemCause::BuiltWithoutToolkit;
        addHint(m_computer, off ? tr("Live GPUs are off") : tr("No GPU found"), qs(gpus.problem->text()));
    }
}

QModelIndex DeviceTreeModel::addFile(const OpenedFile& file) {
    const auto row = headingRow(sourcesName({file.source}));
    if (file.hosts.size() == 1) {
        addHostDevices(row.front(), std::make_shared<const Host>(file.hosts.front()));
    } else {
        for (const Device& device : file.devices) {
            addDevice(row.front(), device);
        }
    }
    return addFileRow(qs(file.source.path.string()), row);
}

QModelIndex DeviceTreeModel::addFleet(const FleetPointer& fleet) {
    const auto row = headingRow(fleet->name);
    makeSelectable(row.front(), FleetRole, QVariant::fromValue(fleet));
    for (const DeviceGroup& group : fleet->groups) {
        const bool isUsual = &group == &fleet->groups.front();
        const QString difference = isUsual ? QString() : qs(describeDifference(group, fleet->groups.front()));
        QStandardItem* heading =
            addHeading(row.front(), isUsual ? qs(group.label()) : tr("%1: %2").arg(qs(group.label()), difference));
        heading->setToolTip(plainToolTip(heading->text()));
        makeSelectable(heading, FleetRole, QVariant::fromValue(fleet));
        QStandardItem* hostHeading = nullptr;
        std::optional<std::size_t> lastHost;
        for (const DeviceGroup::Member& member : group.members) {
            if (std::exchange(lastHost, member.hostPosition) != member.hostPosition) {
                hostHeading = addHeading(heading, qs(singleLine(member.host)));
                makeSelectable(hostHeading, HostRole,
                               QVariant::fromValue(HostPointer(fleet, &fleet->hosts.at(member.hostPosition))));
            }
            addDevice(hostHeading, member.device);
        }
    }
    return addFileRow(fleet->path, row);
}

QModelIndex DeviceTreeModel::addFileRow(const QString& path, const QList<QStandardItem*>& row) {
    for (int position = m_files->rowCount() - 1; position >= 0; --position) {
        if (m_files->child(position)->data(PathRole) == path) {
            closeFile(m_files->child(position)->index());
        }
    }
    m_files->setData(false, SearchProxy::HiddenByDefaultRole);
    row.front()->setData(path, PathRole);
    row.front()->setToolTip(plainToolTip(path));
    m_files->appendRow(row);
    return row.front()->index();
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

const Host* DeviceTreeModel::hostAt(const QModelIndex& index) {
    return index.siblingAtColumn(NameColumn).data(HostRole).value<HostPointer>().get();
}

FleetPointer DeviceTreeModel::fleetAt(const QModelIndex& index) {
    return index.siblingAtColumn(NameColumn).data(FleetRole).value<FleetPointer>();
}

const Host* DeviceTreeModel::hostOf(const Device& device) const {
    QModelIndex index = indexOf(device);
    while (index.isValid() && hostAt(index) == nullptr) {
        index = index.parent();
    }
    return hostAt(index);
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
