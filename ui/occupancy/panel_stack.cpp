#include "ui/occupancy/panel_stack.hpp"

#include <QActionGroup>

namespace warpfit::ui {

PanelStack::PanelStack(QWidget* parent) : QStackedWidget(parent), m_actions(new QActionGroup(this)) {
    m_actions->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
}

QAction* PanelStack::addPanel(QWidget* panel, const QString& name, const QString& text, const QString& toolTip) {
    addWidget(panel);
    panel->setAccessibleName(text);
    QAction* action = m_actions->addAction(text);
    action->setObjectName(name);
    action->setCheckable(true);
    action->setShortcut(tr("Alt+%1").arg(count()));
    action->setToolTip(tr("%1 (%2)").arg(toolTip, action->shortcut().toString(QKeySequence::NativeText)));
    connect(action, &QAction::toggled, this, [this, panel](bool open) {
        if (open) {
            setCurrentWidget(panel);
        }
        setVisible(std::ranges::any_of(m_actions->actions(), &QAction::isChecked));
    });
    return action;
}

QList<QAction*> PanelStack::panelActions() const {
    return m_actions->actions();
}

} // namespace warpfit::ui
