#pragma once

#include <QStackedWidget>

class QActionGroup;

namespace warpfit::ui {

/// The panels beside the charts. At most one is open, and with none the stack is hidden.
class PanelStack : public QStackedWidget {
    Q_OBJECT

public:
    explicit PanelStack(QWidget* parent = nullptr);

    /// Returns the checkable action that opens and closes the panel.
    QAction* addPanel(QWidget* panel, const QString& name, const QString& text, const QString& toolTip);
    [[nodiscard]] QList<QAction*> panelActions() const;

private:
    QActionGroup* m_actions;
};

} // namespace warpfit::ui
