// The part of PlotView that takes the pointer, the keys and its menu.
#include "ui/charts/plot_view.hpp"
#include "ui/widgets/icons.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/widgets.hpp"

#include <QApplication>
#include <QKeyEvent>
#include <QMenu>
#include <QToolButton>

#include <cmath>

namespace warpfit::ui {
namespace {

constexpr double zoomPerKey = 2;
constexpr double zoomPerNotch = 1.5;
constexpr double panShare = 0.2;

} // namespace

void PlotView::createActions() {
    addAction(tr("Zoom &In"), this, [this] { magnifyByKey(zoomPerKey); })->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    addAction(tr("Zoom &Out"), Qt::Key_Minus, this, [this] { magnifyByKey(1 / zoomPerKey); });
    m_fit = addAction(iconOf(Icon::Fit), tr("Zoom to Fi&t"), Qt::Key_0, this, [this] {
        m_x.fit();
        m_y.fit();
        showZoom();
    });
    m_fit->setToolTip(tr("Zoom to fit (0)"));
    m_fit->setEnabled(false);
    m_fill = addAction(iconOf(Icon::FillPage), tr("&Fill the Page"), Qt::Key_F);
    m_fill->setToolTip(tr("Fill the page, or go back (F)"));
    m_fill->setCheckable(true);
    connect(m_fill, &QAction::toggled, this, &PlotView::showZoom);
    addAction(QString())->setSeparator(true);
    addAction(tr("&Copy Chart"), QKeySequence::Copy, this, &PlotView::copyRequested);
    addAction(tr("Export &Picture…"), this, &PlotView::exportRequested);
    for (QAction* action : actions()) {
        action->setShortcutContext(Qt::WidgetShortcut);
    }
    setContextMenuPolicy(Qt::ActionsContextMenu);
}

void PlotView::createButtons() {
    if (m_isInFigure) {
        return;
    }
    auto* more = new QAction(QStringLiteral("⋯"), this);
    more->setToolTip(tr("Zoom, copy, export and options"));
    QBoxLayout* row = inRow({Space()}, {2, 2, 2, 2}, 0);
    setLayout(row);
    for (QAction* action : {m_fit, m_fill, more}) {
        QToolButton* button = flatButton(action);
        button->setAccessibleName(action->toolTip());
        button->setFocusPolicy(Qt::NoFocus);
        button->setIconSize(QSize(1, 1) * inLines(this, 0.95));
        button->setFixedSize(inLines(this, 1.6), inLines(this, 1.5));
        row->addWidget(button, 0, Qt::AlignTop);
        if (action == m_fill) {
            m_fillButton = button;
        }
        button->setVisible(action->isEnabled());
        connect(action, &QAction::enabledChanged, button, &QWidget::setVisible);
    }
    connect(more, &QAction::triggered, this, [this] {
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        menu->addActions(actions());
        menu->popup(mapToGlobal(QPoint(width() - menu->sizeHint().width(), inLines(this, 1.7))));
    });
}

void PlotView::showZoom() {
    replot();
    redraw();
}

void PlotView::magnify(double factor, QPointF anchorValue) {
    // Out, it also undoes what a rubber band did the other way.
    if (factor < 1 || m_plot.direction.testFlag(Qt::Horizontal)) {
        m_x.magnify(factor, anchorValue.x());
    }
    if (factor < 1 || m_plot.direction.testFlag(Qt::Vertical)) {
        m_y.magnify(factor, anchorValue.y());
    }
    showZoom();
}

void PlotView::magnifyByKey(double factor) {
    if (!placeholder().isEmpty()) {
        return;
    }
    const QPointF middle = valueAt(m_area.center());
    const QPointF point = draggedPoint().value_or(middle);
    magnify(factor, shows(point) ? point : middle);
}

void PlotView::pan(QPointF shares) {
    m_x.pan(shares.x());
    m_y.pan(shares.y());
    showZoom();
}

void PlotView::wheelEvent(QWheelEvent* event) {
    const auto before = std::pair(shownX(), shownY());
    const QPointF notches = QPointF(event->angleDelta()) / QWheelEvent::DefaultDeltasPerStep;
    if (event->modifiers().testFlag(Qt::ShiftModifier) || std::abs(notches.x()) > std::abs(notches.y())) {
        pan({-panShare * (notches.x() + notches.y()), 0});
    } else if (placeholder().isEmpty()) {
        magnify(std::pow(zoomPerNotch, notches.y()), valueAt(event->position()));
    }
    // A panel around the chart can still be scrolled.
    event->setAccepted(isZoomed() || before != std::pair(shownX(), shownY()));
}

void PlotView::mousePressEvent(QMouseEvent* event) {
    if (m_drag != Drag::None || event->button() == Qt::RightButton || !placeholder().isEmpty()) {
        return;
    }
    m_dragFrom = m_dragTo = event->position();
    if (event->button() == Qt::MiddleButton || event->modifiers().testFlag(Qt::ControlModifier)) {
        m_drag = Drag::Pan;
        setCursor(Qt::ClosedHandCursor);
    } else if (!draggedPoint() || event->modifiers().testFlag(Qt::ShiftModifier)) {
        m_drag = Drag::Band;
    } else if (m_area.contains(event->position())) {
        m_drag = Drag::Point;
        endDrag();
        mouseMoveEvent(event);
    }
}

void PlotView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && event->position().y() < titleRowRest().bottom()) {
        m_fill->toggle();
    } else {
        mousePressEvent(event);
    }
}

void PlotView::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons() == Qt::NoButton && m_drag != Drag::None) {
        // A menu took the release.
        m_dragTo = m_dragFrom;
        m_drag = Drag::None;
        unsetCursor();
        endDrag();
    }
    const QPointF moved = event->position() - std::exchange(m_dragTo, event->position());
    m_pointer.reset();
    if (placeholder().isEmpty() && (m_drag != Drag::None || m_area.contains(m_dragTo))) {
        m_pointer = m_dragTo;
        if (m_drag == Drag::Pan) {
            pan({-moved.x() / m_area.width(), moved.y() / m_area.height()});
        } else if (m_drag == Drag::Point) {
            dragTo(valueAt(m_dragTo));
        }
    }
    redraw();
}

void PlotView::mouseReleaseEvent(QMouseEvent* event) {
    m_dragTo = event->position();
    const Drag ended = std::exchange(m_drag, Drag::None);
    if (ended == Drag::Point) {
        endDrag();
    } else if (ended == Drag::Band && placeholder().isEmpty()) {
        zoomToBand();
    }
    unsetCursor();
    redraw();
}

void PlotView::zoomToBand() {
    const QRectF band = QRectF(m_dragFrom, m_dragTo).normalized();
    const QPointF least = valueAt(band.bottomLeft());
    const QPointF most = valueAt(band.topRight());
    // A stroke zooms only along itself.
    const bool isWide = band.width() >= QApplication::startDragDistance() && most.x() > least.x();
    const bool isHigh = band.height() >= QApplication::startDragDistance() && most.y() > least.y();
    if (isWide) {
        m_x.show({least.x(), most.x()});
    }
    if (isHigh) {
        m_y.show({least.y(), most.y()});
    }
    if (isWide || isHigh) {
        showZoom();
    } else if (m_dragTo.y() > titleRowRest().bottom()) {
        click(valueAt(m_dragTo));
    }
}

void PlotView::keyPressEvent(QKeyEvent* event) {
    const auto is = [event](Qt::Key key) { return event->key() == key ? 1 : 0; };
    const QPoint direction(is(Qt::Key_Right) - is(Qt::Key_Left), is(Qt::Key_Up) - is(Qt::Key_Down));
    if (event->key() == Qt::Key_Escape && m_drag == Drag::Band) {
        m_drag = Drag::None;
        redraw();
    } else if (event->key() == Qt::Key_Escape && m_fill->isChecked()) {
        m_fill->setChecked(false);
    } else if (direction.isNull() || !placeholder().isEmpty()) {
        event->ignore();
    } else if (event->modifiers().testFlag(Qt::ShiftModifier) || !step(direction)) {
        pan(panShare * QPointF(direction));
    } else if (const auto point = draggedPoint(); point && !shows(*point)) {
        m_x.reveal(point->x());
        m_y.reveal(point->y());
        showZoom();
    }
}

} // namespace warpfit::ui
