#include "ui/widgets/search_proxy.hpp"

#include "ui/widgets/widgets.hpp"

#include <QLineEdit>

#include <algorithm>

namespace warpfit::ui {

SearchProxy::SearchProxy(QAbstractItemModel* source, QObject* parent) : QSortFilterProxyModel(parent) {
    // Not Qt's recursive filtering, which loses track of rows that are added under a hidden parent, and then crashes.
    QSortFilterProxyModel::setSourceModel(source);
    // A changed row can show or hide its parent.
    connect(source, &QAbstractItemModel::rowsInserted, this, &SearchProxy::filterAgain);
    connect(source, &QAbstractItemModel::rowsRemoved, this, &SearchProxy::filterAgain);
    connect(source, &QAbstractItemModel::dataChanged, this, &SearchProxy::filterAgain);
}

QLineEdit* SearchProxy::createSearchBox(const QString& objectName, const QString& placeholder) {
    QLineEdit* box = searchBox(objectName, placeholder);
    connect(box, &QLineEdit::textChanged, this,
            [this](const QString& text) { setFilter(text.simplified().split(u' ', Qt::SkipEmptyParts), m_showsAll); });
    return box;
}

void SearchProxy::setShowsAll(bool showsAll) {
    setFilter(m_words, showsAll);
}

void SearchProxy::setFilter(const QStringList& words, bool showsAll) {
    m_words = words;
    m_showsAll = showsAll;
    filterAgain();
    emit filterChanged();
}

void SearchProxy::filterAgain() {
#if QT_VERSION >= QT_VERSION_CHECK(6, 10, 0)
    beginFilterChange();
    endFilterChange(Direction::Rows);
#else
    invalidateRowsFilter();
#endif
}

bool SearchProxy::filterAcceptsRow(int sourceRow, const QModelIndex& sourceParent) const {
    const QModelIndex index = sourceModel()->index(sourceRow, 0, sourceParent);
    if (matches(index)) {
        return true;
    }
    for (int row = 0; row < sourceModel()->rowCount(index); ++row) {
        if (filterAcceptsRow(row, index)) {
            return true;
        }
    }
    return false;
}

bool SearchProxy::matches(const QModelIndex& index) const {
    if (!isSearching()) {
        return m_showsAll || !index.data(HiddenByDefaultRole).toBool();
    }
    const QString text = index.data(SearchTextRole).toString();
    return std::ranges::all_of(m_words,
                               [&text](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

} // namespace warpfit::ui
