#pragma once

#include "ui/state/fleet.hpp"

#include <QAbstractTableModel>

namespace warpfit::ui {

/// Their short names, with where they are from if that alone tells two apart.
QStringList distinctNames(std::span<const DeviceGroup> columns);

/// Properties down the side and devices across. Rows that do not differ are hidden by default.
class ComparisonModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    void setComparison(ComparisonPointer comparison);
    [[nodiscard]] const ComparisonPointer& comparison() const { return m_comparison; }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    ComparisonPointer m_comparison = std::make_shared<const Comparison>();
    QStringList m_titles;
};

} // namespace warpfit::ui
