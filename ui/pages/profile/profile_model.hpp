#pragma once

#include "ui/state/profile_rows.hpp"
#include "warpfit/profile/profile_fields.hpp"

#include <QAbstractTableModel>

namespace warpfit::ui {

/// A profile's kernels or groups, sorted and filtered. A "number" is a place in ProfileRows::rows(), whatever is shown.
class ProfileModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// Those of profileColumns(), the best variant, two that a comparison adds, and those that only groups have.
    static const std::vector<const ProfileField*>& columns();
    /// By its key. A comparison adds "before" and "change".
    static int columnOf(std::string_view key);

    /// "Kernel", "Operator", "Phase" or "Annotation".
    static QString titleOf(std::optional<Grouping> grouping);

    using QAbstractTableModel::QAbstractTableModel;

    /// With no grouping, the rows are kernels.
    void setRows(ProfileRowsPointer rows, std::optional<Grouping> grouping = {});
    /// Keeps the rows that have all the words, which are in lower case, and the finding with this key, if it has one.
    void setFilter(std::vector<std::string> words, std::string finding);
    void sort(int column, Qt::SortOrder order) override;

    [[nodiscard]] const ProfileRowsPointer& allRows() const { return m_all; }
    [[nodiscard]] std::optional<Grouping> grouping() const { return m_grouping; }
    /// Whether a column says something of the present rows.
    [[nodiscard]] bool isOfUse(int column) const;
    [[nodiscard]] const std::vector<int>& shownNumbers() const { return m_shown; }
    /// Null outside the table.
    [[nodiscard]] const ProfileRows::Row* rowAt(int row) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void arrange(ProfileRowsPointer rows, std::optional<Grouping> grouping);
    [[nodiscard]] std::vector<int> matchingNumbers(const ProfileRows& rows, std::optional<Grouping> grouping) const;

    ProfileRowsPointer m_all;
    std::optional<Grouping> m_grouping;
    std::vector<int> m_shown;
    std::vector<std::string> m_words;
    std::string m_finding;
    int m_sortColumn = columnOf("total_ns");
    Qt::SortOrder m_sortOrder = Qt::DescendingOrder;
};

} // namespace warpfit::ui
