#pragma once

#include "ui/kernels/kernel_filter.hpp"

#include <QAbstractTableModel>

namespace warpfit::ui {

/// The table of kernels. It sorts and filters row numbers itself, since a proxy takes seconds for a large library.
class KernelModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t {
        NameColumn,
        ChangeColumn,
        TargetColumn,
        RegistersColumn,
        SharedColumn,
        StackColumn,
        SpillsColumn,
        ThreadsColumn,
        GridColumn,
        OccupancyColumn,
        ProfilerColumn,
        AchievedColumn,
        LimiterColumn,
        FileColumn,
        ColumnCount,
    };

    using QAbstractTableModel::QAbstractTableModel;

    void setRows(KernelRowsPointer rows);
    void setFilter(KernelFilter filter);

    [[nodiscard]] const KernelRowsPointer& allRows() const { return m_all; }
    [[nodiscard]] const FilteredKernels& filtered() const { return m_filtered; }
    /// Null past the end.
    [[nodiscard]] const KernelRows::Row* rowAt(int row) const;

    void sort(int column, Qt::SortOrder order) override;
    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void sortRows();
    void filterRows();

    KernelRowsPointer m_all;
    KernelFilter m_filter;
    int m_sortColumn = -1;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
    std::vector<int> m_sorted;
    FilteredKernels m_filtered;
};

} // namespace warpfit::ui
