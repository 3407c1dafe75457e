#include "ui/widgets/table_model.hpp"

#include "ui/support/qt_text.hpp"
#include "warpfit/support/text.hpp"

namespace warpfit::ui {
namespace {

QVariant textFor(const std::string& cell, int role) {
    if (role == Qt::ToolTipRole && !cell.empty()) {
        return plainToolTip(qs(cell));
    }
    return role == Qt::DisplayRole ? qs(singleLine(cell)) : QVariant();
}

} // namespace

void TableModel::setTable(Table table) {
    if (table.header != m_table.header || table.rows.size() != m_table.rows.size()) {
        beginResetModel();
        m_table = std::move(table);
        endResetModel();
    } else if (table.rows != m_table.rows) {
        m_table = std::move(table);
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    }
}

int TableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_table.rows.size());
}

int TableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_table.header.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    return index.isValid() ? textFor(m_table.rows.at(index.row()).at(index.column()), role) : QVariant();
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    const bool exists = orientation == Qt::Horizontal && section >= 0 && section < columnCount();
    return exists ? textFor(m_table.header.at(section), role) : QVariant();
}

} // namespace warpfit::ui
