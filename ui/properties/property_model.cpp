#include "ui/properties/property_model.hpp"

#include "ui/common/qt_text.hpp"
#include "ui/common/search_proxy.hpp"
#include "ui/common/theme.hpp"
#include "warpfit/device/api_names.hpp"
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

PropertyModel::PropertyModel(QObject* parent) : QAbstractItemModel(parent) {
    for (auto rest = properties(); !rest.empty(); rest = rest.subspan(m_groups.back().size())) {
        m_groups.push_back(rest.first(std::ranges::count(rest, rest.front().group, &Property::group)));
    }
}

void PropertyModel::setDevice(const Device& device) {
    m_device = device;
    for (int row = 0; row < rowCount(); ++row) {
        const QModelIndex group = index(row, 0);
        emit dataChanged(index(0, 0, group), index(rowCount(group) - 1, ColumnCount - 1, group));
    }
}

const Property* PropertyModel::propertyAt(const QModelIndex& index) {
    return findProperty(index.data(KeyRole).toString().toStdString());
}

QString PropertyModel::namesText(const Property& property) {
    std::vector<std::string> names = apiNamesOf(property);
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
        return groupData(m_groups.at(index.row()).front().group, index.column(), role);
    }
    return propertyData(m_groups.at(index.internalId() - 1)[index.row()], index.column(), role);
}

QVariant PropertyModel::propertyData(const Property& property, int column, int role) const {
    const bool known = m_device.get(property).has_value();
    switch (role) {
    case Qt::DisplayRole: return cellText(property, column);
    case Qt::ToolTipRole:
        return plainToolTip(column == ValueColumn || column == RawColumn
                                ? cellText(property, column)
                                : qs(property.meaning) + u'\n' + namesText(property));
    case Qt::ForegroundRole:
        return !known || column > ValueColumn ? QVariant(QBrush(mutedText(QGuiApplication::palette()))) : QVariant();
    case KeyRole: return qs(property.key);
    case SearchProxy::HiddenByDefaultRole: return !known;
    case SearchProxy::SearchTextRole:
        return QStringList{qs(groupName(property.group)), qs(property.label),
                           qs(property.meaning),          cellText(property, ValueColumn),
                           cellText(property, RawColumn), namesText(property)}
            .join(u' ');
    default: return {};
    }
}

QString PropertyModel::cellText(const Property& property, int column) const {
    if (column == LabelColumn || column == MeaningColumn) {
        return qs(column == LabelColumn ? property.label : property.meaning);
    }
    const auto& entry = m_device.get(property);
    if (!entry) {
        return column == ValueColumn ? tr("unknown") : QString();
    }
    if (column == OriginColumn) {
        return qs(originKey(entry->origin));
    }
    return qs(singleLine(column == RawColumn ? rawText(entry->value) : readableText(property, entry->value)));
}

QVariant PropertyModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal && role == Qt::DisplayRole) {
        return QStringList{tr("Property"), tr("Value"), tr("Raw"), tr("Origin"), tr("Meaning")}.value(section);
    }
    if (role == Qt::ToolTipRole && section == OriginColumn) {
        return plainToolTip(tr("Reported: by the device's driver.\nArchitecture: from Warpfit's table for its "
                               "capability.\nDerived: worked out from other values."));
    }
    return role == Qt::ToolTipRole && section == RawColumn ? tr("The value as programs see it") : QVariant();
}

} // namespace warpfit::ui
