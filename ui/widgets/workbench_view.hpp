#pragma once

#include "ui/state/workbench.hpp"

#include <QWidget>

namespace warpfit::ui {

/// A widget that shows the workbench, and does no work while it is hidden.
class WorkbenchView : public QWidget {
    Q_OBJECT

protected:
    explicit WorkbenchView(Workbench& workbench, QWidget* parent = nullptr);

    [[nodiscard]] Workbench& workbench() const { return m_workbench; }
    void refreshIfVisible();
    virtual void refresh() = 0;

    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    Workbench& m_workbench;
};

} // namespace warpfit::ui
