#pragma once

#include "ui/widgets/icons.hpp"

#include <QWidget>

class QActionGroup;
class QBoxLayout;
class QStackedWidget;

namespace warpfit::ui {

class QuestionButton;

/// A button for each question, which opens the panels that answer it as tabs. At most one panel is open.
class SidePanel : public QWidget {
    Q_OBJECT

public:
    struct Entry {
        const char* name;
        QString text;
        QString toolTip;
    };

    SidePanel();

    /// Where the open panel shows; hidden with none. The page places it.
    [[nodiscard]] QWidget* stack() const { return m_frame; }
    [[nodiscard]] QList<QAction*> panelActions() const;

    void addQuestion(Icon icon, const QString& question);
    /// To the last question, with the next Alt number. Returns the checkable action that opens and closes the panel.
    QAction* addPanel(const Entry& entry, QWidget* panel);
    /// Its question opens that panel next, unless one of its panels is open.
    void preferPanel(QAction* panelAction);
    void addButton(QAction* action);

private:
    struct Question {
        QuestionButton* button;
        QWidget* tabs;
        QAction* lastOpened = nullptr;
        QList<QAction*> panels;
    };

    void showOpenPanel();

    std::vector<Question> m_questions;
    QBoxLayout* m_list;
    QBoxLayout* m_tabRow;
    QStackedWidget* m_stack;
    QWidget* m_frame;
    QActionGroup* m_actions;
};

} // namespace warpfit::ui
