#pragma once

#include "ui/state/profile_rows.hpp"
#include "warpfit/profile/profile_fields.hpp"

#include <QAbstractTableModel>

namespace warpfit::ui {

/// A profile's kernels, sorted and filtered. A "number" is a place in ProfileRows::rows(), whatever is shown.
class ProfileModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// One of profileColumns(), the best variant, or one of the two that a comparison adds, which have no `text`.
    static const std::vector<const ProfileField*>& columns();
    /// By its key; "before" and "change" are those two.
    static int columnOf(std::string_view key);

    using QAbstractTableModel::QAbstractTableModel;

    void setRows(ProfileRowsPointer rows);
    /// Keeps the kernels that have all the words, which are in lower case, and the finding, if its code is not empty.
    void setFilter(std::vector<std::string> words, std::string finding);
    void sort(int column, Qt::SortOrder order) override;

    [[nodiscard]] const ProfileRowsPointer& allRows() const { return m_all; }
    [[nodiscard]] const std::vector<int>& shownNumbers() const { return m_shown; }
    /// Null outside the table.
    [[nodiscard]] const ProfileRows::Row* rowAt(int row) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void arrange(ProfileRowsPointer rows);
    [[nodiscard]] std::vector<int> matchingNumbers(const ProfileRows& rows) const;

    ProfileRowsPointer m_all;
    std::vector<int> m_shown;
    std::vector<std::string> m_words;
    std::string m_finding;
    int m_sortColumn = columnOf("total_ns");
    Qt::SortOrder m_sortOrder = Qt::DescendingOrder;
};

} // namespace warpfit::ui
