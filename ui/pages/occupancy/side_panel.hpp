#pragma once

#include "ui/widgets/icons.hpp"

#include <QWidget>

class QActionGroup;
class QStackedWidget;
class QVBoxLayout;

namespace warpfit::ui {

/// A list of questions, and under each the panels that answer it. At most one panel is open.
class SidePanel : public QWidget {
    Q_OBJECT

public:
    struct Entry {
        const char* name;
        Icon icon;
        QString text;
        int altKey;
        QString toolTip;
    };

    SidePanel();

    /// Where the open panel shows; hidden with none. The page places it.
    [[nodiscard]] QWidget* stack() const;
    [[nodiscard]] QList<QAction*> panelActions() const;

    void addQuestion(const QString& question);
    /// Returns the checkable action that opens and closes the panel.
    QAction* addPanel(const Entry& entry, QWidget* panel);
    void addButton(QAction* action);

private:
    QVBoxLayout* m_list;
    QStackedWidget* m_stack;
    QActionGroup* m_actions;
};

} // namespace warpfit::ui
