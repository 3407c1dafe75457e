#pragma once

#include <QSortFilterProxyModel>

class QLineEdit;

namespace warpfit::ui {

/// Keeps the rows whose SearchTextRole holds every word of the search, and their parents.
class SearchProxy : public QSortFilterProxyModel {
    Q_OBJECT

public:
    static constexpr int SearchTextRole = Qt::UserRole + 100;
    /// Rows for which this is true appear only in a search, or after setShowsAll().
    static constexpr int HiddenByDefaultRole = Qt::UserRole + 101;

    SearchProxy(QAbstractItemModel* source, QObject* parent);

    /// A search box that drives this proxy. Escape clears it.
    QLineEdit* createSearchBox(const QString& objectName, const QString& placeholder);

    void setShowsAll(bool showsAll);
    [[nodiscard]] bool isSearching() const { return !m_words.isEmpty(); }

signals:
    void filterChanged();

protected:
    [[nodiscard]] bool filterAcceptsRow(int sourceRow, const QModelIndex& sourceParent) const override;

private:
    void filterAgain();
    [[nodiscard]] bool matches(const QModelIndex& index) const;
    void setFilter(const QStringList& words, bool showsAll);

    QStringList m_words;
    bool m_showsAll = false;
};

} // namespace warpfit::ui
