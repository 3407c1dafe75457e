#pragma once

#include <QToolButton>

class QTableView;

namespace warpfit::ui {

/// Lets the user hide any of a table's columns but the first, from this button or from the header's menu.
class ColumnChooser : public QToolButton {
    Q_OBJECT

public:
    /// The table must have its model, and its columns must not change.
    explicit ColumnChooser(QTableView* table);

    /// A column that says nothing of the present rows is neither shown nor offered.
    void setOffered(int column, bool isOffered);

private:
    void showColumn(int column);

    QTableView* m_table;
    QList<QAction*> m_choices;
};

} // namespace warpfit::ui
