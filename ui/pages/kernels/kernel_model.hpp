#pragma once

#include "ui/pages/kernels/kernel_filter.hpp"

#include <QAbstractTableModel>

namespace warpfit::ui {

/// The table of kernels. It sorts and filters row numbers itself, since a proxy takes seconds for a large library.
/// A large table does that in the background, and shows its former rows until then.
class KernelModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// Those of the kernel's other fields follow.
    enum Column : std::uint8_t { NameColumn, ChangeColumn };

    /// By column; null for the change and the variant.
    static const std::vector<const KernelField*>& fields();
    static int variantColumn() { return static_cast<int>(fields().size()) - 1; }

    static constexpr std::size_t mostRowsArrangedAtOnce = 10'000;

    explicit KernelModel(QObject* parent) : QAbstractTableModel(parent), m_task(new Task(this)) {}

    void setRows(KernelRowsPointer rows);
    void setFilter(KernelFilter filter);

    [[nodiscard]] bool isArranging() const { return m_task->isRunning(); }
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
    struct Request {
        KernelRowsPointer rows;
        KernelFilter filter;
        int sortColumn = -1;
        Qt::SortOrder sortOrder = Qt::AscendingOrder;
        std::shared_ptr<const std::vector<int>> sorted; ///< Null until these rows have been put in this order.

        FilteredKernels carryOut();
    };

    [[nodiscard]] QString textAt(const QModelIndex& index) const;
    [[nodiscard]] QVariant fontAt(const QModelIndex& index) const;
    [[nodiscard]] QVariant backgroundAt(int row) const;
    void arrange();
    void show(FilteredKernels filtered);

    Task* m_task;
    Request m_wanted;
    KernelRowsPointer m_all;
    FilteredKernels m_filtered;
};

} // namespace warpfit::ui
