#include "ui/widgets/workbench_view.hpp"

#include <QEvent>

namespace warpfit::ui {

WorkbenchView::WorkbenchView(Workbench& workbench, QWidget* parent) : QWidget(parent), m_workbench(workbench) {
    connect(&workbench, &Workbench::changed, this, &WorkbenchView::refreshIfVisible);
}

void WorkbenchView::refreshIfVisible() {
    if (isVisible()) {
        refresh();
    }
}

void WorkbenchView::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void WorkbenchView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        refreshIfVisible();
    }
    QWidget::changeEvent(event);
}

} // namespace warpfit::ui
