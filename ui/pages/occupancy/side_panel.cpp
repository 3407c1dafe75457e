#include "ui/pages/occupancy/side_panel.hpp"

#include "ui/widgets/layouts.hpp"
#include "ui/widgets/widgets.hpp"

#include <QActionGroup>
#include <QLabel>
#include <QStackedWidget>
#include <QToolButton>

namespace warpfit::ui {

SidePanel::SidePanel() : m_list(new QVBoxLayout), m_stack(new QStackedWidget), m_actions(new QActionGroup(this)) {
    m_actions->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
    m_stack->hide();
    // Not that of its widest panel, which takes the charts' place too.
    m_stack->setMinimumSize(inLines(this, 20), inLines(this, 8));
    m_list->setSpacing(0);
    QWidget* scrolled = scrolling(widgetOf(inColumn({m_list, Space()})));
    scrolled->setFocusPolicy(Qt::NoFocus);
    setLayout(inColumn({scrolled}));
    setFixedWidth(inLines(this, 10.2));
}

QWidget* SidePanel::stack() const {
    return m_stack;
}

QList<QAction*> SidePanel::panelActions() const {
    return m_actions->actions();
}

void SidePanel::addQuestion(const QString& question) {
    QLabel* label = muted(plainLabel(question));
    label->setFont(scaledFont(font(), 0.88, true));
    label->setContentsMargins(4, m_list->isEmpty() ? 0 : 6, 0, 1);
    m_list->addWidget(label);
}

void SidePanel::addButton(QAction* action) {
    QToolButton* button = flatButton(action);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    button->setFixedHeight(inLines(this, 1.42));
    m_list->addWidget(button);
}

QAction* SidePanel::addPanel(const Entry& entry, QWidget* panel) {
    m_stack->addWidget(panel);
    panel->setAccessibleName(entry.text);
    QAction* action = m_actions->addAction(iconOf(entry.icon), entry.text);
    action->setObjectName(entry.name);
    action->setCheckable(true);
    action->setShortcut(tr("Alt+%1").arg(entry.altKey));
    action->setToolTip(tr("%1 (%2)").arg(entry.toolTip, action->shortcut().toString(QKeySequence::NativeText)));
    connect(action, &QAction::toggled, this, [this, panel](bool open) {
        if (open) {
            m_stack->setCurrentWidget(panel);
        }
        m_stack->setVisible(std::ranges::any_of(m_actions->actions(), &QAction::isChecked));
    });
    addButton(action);
    return action;
}

} // namespace warpfit::ui
