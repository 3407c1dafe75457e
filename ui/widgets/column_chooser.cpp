#include "ui/widgets/column_chooser.hpp"

#include "ui/widgets/icons.hpp"

#include <QHeaderView>
#include <QMenu>
#include <QTableView>

namespace warpfit::ui {

ColumnChooser::ColumnChooser(QTableView* table) : m_table(table) {
    setObjectName(table->objectName() + QStringLiteral("Columns"));
    setText(tr("Columns"));
    setIcon(iconOf(Icon::Columns));
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    setAutoRaise(true);
    auto* choices = new QMenu(this);
    for (int column = 0; column < table->model()->columnCount(); ++column) {
        QAction* choice = choices->addAction(table->model()->headerData(column, Qt::Horizontal).toString());
        // With a name, it is remembered.
        choice->setObjectName(objectName() + u' ' + choice->text());
        choice->setCheckable(true);
        choice->setChecked(true);
        choice->setVisible(column > 0);
        connect(choice, &QAction::toggled, this, [this, column] { showColumn(column); });
        m_choices << choice;
    }
    connect(this, &QToolButton::clicked, choices,
            [this, choices] { choices->popup(mapToGlobal(rect().bottomLeft())); });
    table->horizontalHeader()->addActions(m_choices);
    table->horizontalHeader()->setContextMenuPolicy(Qt::ActionsContextMenu);
}

void ColumnChooser::setOffered(int column, bool isOffered) {
    m_choices.at(column)->setVisible(isOffered && column > 0);
    showColumn(column);
}

void ColumnChooser::showColumn(int column) {
    const QAction* choice = m_choices.at(column);
    m_table->setColumnHidden(column, column > 0 && !(choice->isVisible() && choice->isChecked()));
}

} // namespace warpfit::ui
