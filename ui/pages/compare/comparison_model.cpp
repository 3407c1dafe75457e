#include "ui/pages/compare/comparison_model.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/search_proxy.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/report/comparison_report.hpp"
#include "warpfit/support/text.hpp"

#include <QGuiApplication>

namespace warpfit::ui {
namespace {

QString describeColumn(const DeviceGroup& column) {
    constexpr std::size_t mostListedMembers = 16;
    QStringList lines{qs(oneLineText(column.device))};
    for (const auto& member : std::span(column.members).first(std::min(column.members.size(), mostListedMembers))) {
        lines << qs(member.label());
    }
    if (column.members.size() > mostListedMembers) {
        lines << QStringLiteral("…");
    }
    return lines.join(u'\n');
}

QString shortNameOf(const DeviceGroup& column) {
    return qs(shortName(singleLine(column.device.name())));
}

QString originOfColumn(const DeviceGroup& column) {
    return qs(column.members.empty() ? sourceLabel(column.device) : column.label());
}

} // namespace

QStringList distinctNames(std::span<const DeviceGroup> columns) {
    QStringList names;
    std::ranges::transform(columns, std::back_inserter(names), shortNameOf);
    const auto tellApart = [&names](const auto& withMore) {
        const QStringList before = names;
        for (qsizetype i = 0; i < names.size(); ++i) {
            if (before.count(before[i]) > 1) {
                names[i] = withMore(before[i], i);
            }
        }
    };
    tellApart([&](const QString& name, qsizetype i) {
        return QStringLiteral("%1 (%2)").arg(name, originOfColumn(columns[i]));
    });
    tellApart(
        [](const QString& name, qsizetype i) { return QStringLiteral("%1 #%2").arg(name, QString::number(i + 1)); });
    return names;
}

void ComparisonModel::setComparison(ComparisonPointer comparison) {
    beginResetModel();
    m_comparison = std::move(comparison);
    m_titles = QStringList{tr("Property")};
    for (const DeviceGroup& column : m_comparison->columns) {
        m_titles << shortNameOf(column) + u'\n' + originOfColumn(column);
    }
    // A host with several configurations gives each the same words.
    const QStringList plain = m_titles;
    for (qsizetype column = 1; column < plain.size(); ++column) {
        if (plain.count(plain[column]) > 1) {
            m_titles[column].replace(u'\n', QStringLiteral(" #%1\n").arg(column));
        }
    }
    endResetModel();
}

int ComparisonModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_comparison->rows.size());
}

int ComparisonModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_titles.size());
}

QVariant ComparisonModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const ComparisonRow& row = m_comparison->rows.at(index.row());
    if (index.column() == 0) {
        switch (role) {
        case Qt::DisplayRole: return qs(singleLine(row.label));
        case Qt::ToolTipRole: return plainToolTip(qs(row.meaning));
        case SearchProxy::HiddenByDefaultRole: return !row.differs;
        case SearchProxy::SearchTextRole:
            return QStringList{qs(row.label), qs(row.key), qs(groupName(row.group)), qs(row.meaning)}.join(u' ');
        default: return {};
        }
    }
    const auto column = static_cast<std::size_t>(index.column() - 1);
    const auto& value = row.values.at(column);
    const auto& origin = row.origins.at(column);
    const QPalette palette = QGuiApplication::palette();
    switch (role) {
    case Qt::DisplayRole: return qs(comparisonCell(row, column));
    case Qt::ToolTipRole:
        return value && origin ? plainToolTip(qs(rawText(*value)) + u'\n' + qs(capitalized(originLabel(*origin))))
                               : QVariant();
    case Qt::ForegroundRole: return value ? QVariant() : QBrush(mutedText(palette));
    case Qt::BackgroundRole:
        return value && row.values.front() && value != row.values.front() ? QBrush(wash(accentColor(palette)))
                                                                          : QVariant();
    default: return {};
    }
}

QVariant ComparisonModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    switch (role) {
    case Qt::DisplayRole: return m_titles.value(section);
    case Qt::ToolTipRole:
        return plainToolTip(section == 0 ? tr("Ratios and highlights are against the first device")
                                         : describeColumn(m_comparison->columns.at(section - 1)));
    default: return {};
    }
}

} // namespace warpfit::ui
