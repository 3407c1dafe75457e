#pragma once

#include "warpfit/device/comparison.hpp"

#include <QAbstractTableModel>

namespace warpfit::ui {

/// Properties down the side and devices across. Rows that do not differ are hidden by default.
class ComparisonModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    void setColumns(std::span<const DeviceGroup> columns);
    [[nodiscard]] const std::vector<ComparisonRow>& rows() const { return m_rows; }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::vector<ComparisonRow> m_rows;
    QStringList m_titles;
    QStringList m_toolTips;
};

} // namespace warpfit::ui
