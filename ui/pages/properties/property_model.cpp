#include "ui/pages/properties/property_model.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/search_proxy.hpp"
#include "warpfit/device/api_names.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/support/text.hpp"

#include <QFont>
#include <QGuiApplication>

#include <algorithm>

namespace warpfit::ui {
namespace {

// An index's internal id is 0 for a group, and the group's row plus 1 for a property.
constexpr quintptr groupId = 0;

QVariant groupData(PropertyGroup group, int column, int role) {
    if (role == Qt::DisplayRole && column == PropertyModel::LabelColumn) {
        return qs(groupName(group));
    }
    if (role == Qt::FontRole) {
        QFont bold;
        bold.setBold(true);
        return bold;
    }
    return role == SearchProxy::HiddenByDefaultRole ? QVariant(true) : QVariant();
}

} // namespace

QString PropertyModel::explanation(const Property& property) const {
    const auto doubt = m_doubts.find(property.key);
    return doubt == m_doubts.end() ? qs(property.meaning)
                                   : tr("Implausible: %1. %2").arg(qs(doubt->second), qs(property.meaning));
}

QString PropertyModel::cellText(const PropertyEntry& row, int column) const {
    const auto& [property, entry] = row;
    if (column == LabelColumn || column == MeaningColumn) {
        return column == LabelColumn ? qs(singleLine(property.label)) : explanation(property);
    }
    if (entry == nullptr) {
        return column == ValueColumn ? tr("unknown") : QString();
    }
    if (column == OriginColumn) {
        return m_doubts.contains(property.key) ? tr("implausible") : qs(originLabel(entry->origin));
    }
    return qs(singleLine(readableText(property, entry->value)));
}

QVariant PropertyModel::propertyData(const PropertyEntry& row, int column, int role) const {
    const Property& property = row.property;
    const bool known = row.value != nullptr;
    const QString raw = known ? qs(singleLine(rawText(row.value->value))) : QString();
    switch (role) {
    case RawRole: return raw;
    case Qt::DisplayRole: return cellText(row, column);
    case Qt::ToolTipRole:
        return plainToolTip(column == ValueColumn && known ? raw : explanation(property) + u'\n' + namesText(property));
    case Qt::ForegroundRole:
        if (column != LabelColumn && m_doubts.contains(property.key)) {
            return QBrush(errorColor(QGuiApplication::palette()));
        }
        return !known || column > ValueColumn ? QVariant(QBrush(mutedText(QGuiApplication::palette()))) : QVariant();
    case KeyRole: return qs(property.key);
    case SearchProxy::HiddenByDefaultRole: return !known;
    case SearchProxy::SearchTextRole:
        return QStringList{qs(groupName(property.group)),
                           qs(property.label),
                           explanation(property),
                           cellText(row, ValueColumn),
                           raw,
                           namesText(property)}
            .join(u' ');
    default: return {};
    }
}

PropertyModel::PropertyModel(QObject* parent) : QAbstractItemModel(parent) {
    regroup();
}

void PropertyModel::regroup() {
    m_groups.clear();
    for (const PropertyEntry& entry : m_device.entries()) {
        if (m_groups.empty() || m_groups.back().front().property.group != entry.property.group) {
            m_groups.emplace_back();
        }
        m_groups.back().push_back(entry);
    }
}

void PropertyModel::setDevice(const Device& device) {
    // The rows, and so the selection, stay unless values that the table lacks come or go.
    const bool changesShape = device.entries().size() != m_device.entries().size();
    if (changesShape) {
        beginResetModel();
    }
    m_device = device;
    m_doubts = implausibleValues(device);
    regroup();
    if (changesShape) {
        endResetModel();
        return;
    }
    for (int row = 0; row < rowCount(); ++row) {
        const QModelIndex group = index(row, 0);
        emit dataChanged(index(0, 0, group), index(rowCount(group) - 1, ColumnCount - 1, group));
    }
}

const Property* PropertyModel::propertyAt(const QModelIndex& index) {
    return findProperty(index.data(KeyRole).toString().toStdString());
}

QString PropertyModel::namesText(const Property& property) {
    std::vector<std::string> names =
        property.group == PropertyGroup::Unknown ? std::vector<std::string>() : apiNamesOf(property);
    if (std::ranges::count(names, property.key) == 0) {
        names.emplace_back(property.key);
    }
    const QString list = qs(joined(names, ", "));
    return property.attributeId == 0 ? list : tr("Attribute %1: %2").arg(QString::number(property.attributeId), list);
}

QModelIndex PropertyModel::index(int row, int column, const QModelIndex& parent) const {
    if (!hasIndex(row, column, parent)) {
        return {};
    }
    return createIndex(row, column, parent.isValid() ? static_cast<quintptr>(parent.row()) + 1 : groupId);
}

QModelIndex PropertyModel::parent(const QModelIndex& child) const {
    if (!child.isValid() || child.internalId() == groupId) {
        return {};
    }
    return createIndex(static_cast<int>(child.internalId() - 1), 0, groupId);
}

int PropertyModel::rowCount(const QModelIndex& parent) const {
    if (!parent.isValid()) {
        return static_cast<int>(m_groups.size());
    }
    return parent.internalId() == groupId && parent.column() == 0 ? static_cast<int>(m_groups.at(parent.row()).size())
                                                                  : 0;
}

int PropertyModel::columnCount(const QModelIndex& /*parent*/) const {
    return ColumnCount;
}

QVariant PropertyModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    if (index.internalId() == groupId) {
        return groupData(m_groups.at(index.row()).front().property.group, index.column(), role);
    }
    return propertyData(m_groups.at(index.internalId() - 1)[index.row()], index.column(), role);
}

QVariant PropertyModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal && role == Qt::DisplayRole) {
        return QStringList{tr("Property"), tr("Value"), tr("Origin"), tr("Meaning")}.value(section);
    }
    if (role == Qt::ToolTipRole && section == OriginColumn) {
        return plainToolTip(
            tr("Reported: by the device's driver.\nArchitecture: from Warpfit's table for its "
               "capability.\nDerived: worked out from other values.\nData sheet: published for the model, "
               "not read from a board.\nFrom the catalog: as another board of that name has it.\nImplausible: "
               "reported, but unlike any such GPU."));
    }
    return {};
}

} // namespace warpfit::ui
