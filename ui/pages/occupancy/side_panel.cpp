#include "ui/pages/occupancy/side_panel.hpp"

#include "ui/support/theme.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"

#include <QActionGroup>
#include <QStackedWidget>
#include <QToolButton>

namespace warpfit::ui {

constexpr double railLines = 10.8;

/// A question, over the names of its panels.
class QuestionButton : public QAbstractButton {
public:
    QuestionButton(Icon icon, const QString& question) {
        setIcon(iconOf(icon));
        setText(question);
        setCheckable(true);
        setFocusPolicy(Qt::TabFocus);
        setAttribute(Qt::WA_Hover);
        setCursor(Qt::PointingHandCursor);
    }

    void addAnswer(const QString& name) {
        setAccessibleDescription(accessibleDescription().isEmpty() ? name
                                                                   : tr("%1, %2").arg(accessibleDescription(), name));
        setFixedHeight(inLines(this, 2.3) + qCeil(answers().size().height()));
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        paintCard(painter, *this);
        if (isChecked() || underMouse()) {
            painter.fillRect(rect().adjusted(1, 1, -1, -1),
                             blend(palette().color(QPalette::Base), accentColor(palette()), isChecked() ? 0.16 : 0.06));
        }
        if (isChecked()) {
            painter.fillRect(0, 0, 3, height(), accentColor(palette()));
        }
        const int line = inLines(this, 1);
        const QRect room = rect().adjusted(line / 2, line / 2, -2, 0);
        icon().paint(&painter, QRect(room.topLeft(), QSize(line, line)));
        painter.setFont(scaledFont(font(), 1, true));
        painter.setPen(palette().color(QPalette::Text));
        paintLabel(painter, room.topLeft() + QPointF(line + 4, line / 2.0), Qt::AlignLeft, text());
        painter.setFont(scaledFont(font(), 0.88));
        painter.setPen(mutedText(palette()));
        painter.drawStaticText(room.topLeft() + QPoint(0, line + 4), answers());
    }

private:
    [[nodiscard]] QStaticText answers() const {
        return laidOut(accessibleDescription(), scaledFont(font(), 0.88), inLines(this, railLines - 1));
    }
};

/// Unlike its action's key, it does not close the panel.
class PanelTab : public QToolButton {
public:
    explicit PanelTab(QAction* action) {
        setDefaultAction(action);
        setAutoRaise(true);
        setFocusPolicy(Qt::TabFocus);
    }

protected:
    void nextCheckState() override {
        if (!isChecked()) {
            QToolButton::nextCheckState();
        }
    }
};

SidePanel::SidePanel()
    : m_list(inColumn({}, {}, 5)), m_tabRow(inRow({}, {}, 0)), m_stack(new QStackedWidget), m_frame(new QWidget),
      m_actions(new QActionGroup(this)) {
    m_actions->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
    auto* close = new QAction(iconOf(Icon::Close), tr("Close the panel"), this);
    connect(close, &QAction::triggered, this, [this] {
        if (QAction* open = m_actions->checkedAction()) {
            open->setChecked(false);
        }
    });
    m_frame->setLayout(inColumn({inRow({{m_tabRow, 1}, flatButton(close)}), {m_stack, 1}}, {}, 3));
    m_frame->hide();
    // Not that of its widest panel, which takes the charts' place too.
    m_stack->setMinimumSize(inLines(this, 20), inLines(this, 8));
    QWidget* scrolled = scrolling(widgetOf(inColumn({m_list, Space()})));
    scrolled->setFocusPolicy(Qt::NoFocus);
    setLayout(inColumn({scrolled}));
    setFixedWidth(inLines(this, railLines));
}

QList<QAction*> SidePanel::panelActions() const {
    return m_actions->actions();
}

void SidePanel::addQuestion(Icon icon, const QString& question) {
    const Question& added =
        m_questions.emplace_back(Question{new QuestionButton(icon, question), widgetOf(inRow({Space()}, {}, 2))});
    m_list->addWidget(added.button);
    m_tabRow->addWidget(added.tabs);
    added.tabs->hide();
    connect(added.button, &QAbstractButton::clicked, this,
            [this, index = m_questions.size() - 1](bool opens) { m_questions[index].lastOpened->setChecked(opens); });
}

void SidePanel::addButton(QAction* action) {
    QToolButton* button = raisedButton(action);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_list->addWidget(button);
}

QAction* SidePanel::addPanel(const Entry& entry, QWidget* panel) {
    m_stack->addWidget(panel);
    panel->setAccessibleName(entry.text);
    QAction* action = m_actions->addAction(entry.text);
    action->setObjectName(entry.name);
    action->setCheckable(true);
    action->setShortcut(tr("Alt+%1").arg(m_stack->count() % 10));
    action->setToolTip(tr("%1 (%2)").arg(entry.toolTip, action->shortcut().toString(QKeySequence::NativeText)));

    Question& question = m_questions.back();
    question.panels << action;
    question.button->addAnswer(entry.text);
    question.button->setToolTip((question.button->toolTip() + u'\n' + action->toolTip()).trimmed());
    auto* tabs = qobject_cast<QBoxLayout*>(question.tabs->layout());
    tabs->insertWidget(tabs->count() - 1, new PanelTab(action));
    if (question.lastOpened == nullptr) {
        question.lastOpened = action;
    }
    connect(action, &QAction::toggled, this, [this, panel, action, index = m_questions.size() - 1](bool open) {
        if (open) {
            m_stack->setCurrentWidget(panel);
            m_questions[index].lastOpened = action;
        }
        showOpenPanel();
    });
    return action;
}

void SidePanel::preferPanel(QAction* panelAction) {
    for (Question& question : m_questions) {
        if (question.panels.contains(panelAction) && !question.lastOpened->isChecked()) {
            question.lastOpened = panelAction;
        }
    }
}

void SidePanel::showOpenPanel() {
    for (const Question& question : m_questions) {
        question.button->setChecked(question.lastOpened->isChecked());
        question.tabs->setVisible(question.lastOpened->isChecked());
    }
    m_frame->setVisible(std::ranges::any_of(m_actions->actions(), &QAction::isChecked));
}

} // namespace warpfit::ui
