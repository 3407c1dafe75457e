#include "ui/charts/occupancy_chart.hpp"

#include "ui/charts/curve_chart.hpp"
#include "ui/charts/map_chart.hpp"
#include "ui/state/open_kernel.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/kernel/triton_terms.hpp"
#include "warpfit/support/numbers.hpp"

#include <QKeyEvent>

#include <algorithm>
#include <bit>

namespace warpfit::ui {

OccupancyChart* OccupancyChart::create(ChartKind kind, Workbench& workbench, QWidget* parent) {
    if (kind == ChartKind::Map) {
        return new MapChart(workbench, parent);
    }
    return new CurveChart(kind, workbench, parent);
}

OccupancyChart::OccupancyChart(ChartKind kind, Workbench& workbench, QWidget* parent)
    : PlotView(parent), m_kind(kind), m_workbench(workbench) {
    setFocusPolicy(Qt::StrongFocus);
}

QString OccupancyChart::placeholder() const {
    const auto& limits = m_workbench.analysis().limits;
    if (!limits) {
        return tr("Not modelled for this device.\nChoose another in the tree.");
    }
    return m_kind == ChartKind::TensorColumns && limits->tensorColumnsPerSm == 0
               ? tr("This device has no tensor memory.")
               : QString();
}

QString OccupancyChart::readoutAt(QPointF value) const {
    return readoutFor(launchAt(m_workbench.launch(), value));
}

QPointF OccupancyChart::pointNear(QPointF value) const {
    return pointOf(launchAt(m_workbench.launch(), value));
}

void OccupancyChart::refresh(const ChartOptions& options) {
    m_options = options;
    const auto& limits = m_workbench.analysis().limits;
    m_showsWarpCounts = (m_kind == ChartKind::Threads || m_kind == ChartKind::Map) && isTritonOnBench(m_workbench);
    const bool hasNewData = limits && isModelled() && rebuild(*limits);
    const QRegion former = std::exchange(m_pointRegion, isModelled() ? pointRegion() : QRegion());
    const QString heading = title() + placeholder();
    if (std::exchange(m_heading, heading) != heading || hasNewData || underMouse()) {
        setAccessibleName(title());
        update();
    } else {
        update(former + m_pointRegion);
    }
}

QString OccupancyChart::pointLabel() const {
    const Occupancy result = m_workbench.analysis().occupancy.value_or(Occupancy());
    const QString outcome = m_options.curvesShowWarps && m_kind != ChartKind::Map
                                ? qs(formatCount(result.warpsPerSm(), "warp"))
                                : qs(percentText(result));
    if (hasAxisTitles()) {
        return tr("%1: %2 (%3)")
            .arg(inputsText(m_workbench.launch()), outcome, qs(formatCount(result.blocksPerSm, "block")));
    }
    const auto& reach = m_workbench.analysis().reach;
    return reach && reach->isLimitedByGrid ? tr("room for %1").arg(outcome) : outcome;
}

QRectF OccupancyChart::pointLabelBox() const {
    const QPointF value = pointOf(m_workbench.launch());
    const QPoint at = positionOf(value.x(), value.y()).toPoint();
    QRectF box(QPointF(), (laidOut(pointLabel(), scaledFont(font(), 0.88, true)).size() + QSizeF(8, 2)).toSize());
    const QRectF plot = plotArea();
    constexpr int gap = 6;
    box.moveLeft(at.x() + gap + box.width() < plot.right() ? at.x() + gap : at.x() - gap - box.width());
    // A pinned scenario is most often one step up, and must not seem to own the label.
    const bool prefersBelow = !m_workbench.pinned().empty() && at.y() + gap + box.height() < plot.bottom();
    box.moveTop(!prefersBelow && at.y() - gap - box.height() > plot.top() ? at.y() - gap - box.height() : at.y() + gap);
    return box;
}

QRegion OccupancyChart::pointRegion() const {
    constexpr int reach = 8;
    const QPointF value = pointOf(m_workbench.launch());
    const QPoint at = positionOf(value.x(), value.y()).toPoint();
    const QPoint foot(at.x() + reach, std::max(at.y() + reach, qRound(plotArea().bottom()) - 1));
    return QRegion(QRect(at - QPoint(reach, reach), foot)) + pointLabelBox().toAlignedRect().adjusted(-1, -1, 1, 1);
}

void OccupancyChart::paintCurrentPoint(QPainter& painter) const {
    const QPointF value = pointOf(m_workbench.launch());
    const QColor color = palette().color(QPalette::Text);
    if (!plotArea().adjusted(-1, -1, 1, 1).contains(positionOf(value.x(), value.y()))) {
        return;
    }
    if (m_kind != ChartKind::Map) {
        const QPoint top = positionOf(value.x(), value.y()).toPoint();
        painter.setPen(QPen(color, 1, Qt::DotLine));
        painter.drawLine(top, QPoint(top.x(), qRound(plotArea().bottom()) - 2));
    }
    paintDot(painter, value, color, 5.5);
    const QRectF box = pointLabelBox();
    paintRounded(painter, box, color, 3);
    painter.setFont(scaledFont(font(), 0.88, true));
    painter.setPen(palette().color(QPalette::Base));
    paintLabel(painter, box.center(), Qt::AlignHCenter, pointLabel());
}

QString OccupancyChart::resultText(const Launch& launch) const {
    const auto& limits = m_workbench.analysis().limits;
    const Occupancy result = limits ? evaluate(*limits, launch) : Occupancy();
    if (result.blocksPerSm == 0) {
        return tr("Cannot run: %1").arg(qs(limiterNames(result.limiters())));
    }
    return tr("%1 · %2\nLimited by %3")
        .arg(qs(percentText(result)), qs(describeResidency(result)), qs(limiterNames(result.limiters())));
}

OccupancyChart::Scale OccupancyChart::warpCountScale() {
    return {.most = largestWarpsExponent + 1,
            .title = QStringLiteral("num_warps"),
            .label = [](double column) { return QString::number(1 << qRound(column)); },
            .labelsBetweenTicks = true};
}

int OccupancyChart::warpCountColumn(const Launch& launch) {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(warpsOf(launch)))) - 1;
}

Launch OccupancyChart::withWarpCountAt(const Launch& launch, double x) {
    return withTritonWarps(launch, 1 << std::clamp(qFloor(x), 0, largestWarpsExponent));
}

void OccupancyChart::fillByLimiters(QPainter& painter, const QRectF& area, LimiterSet limiters) {
    const std::vector<Limiter> tied = limiters.list();
    QRectF stripe = area;
    for (const Limiter limiter : tied) {
        painter.fillRect(stripe, limiterColor(limiter));
        stripe.setTop(stripe.top() + (area.height() / static_cast<double>(tied.size())));
    }
}

void OccupancyChart::mousePressEvent(QMouseEvent* event) {
    m_dragging = event->button() == Qt::LeftButton && isModelled() && plotArea().contains(event->position());
    m_workbench.endGesture();
    mouseMoveEvent(event);
}

void OccupancyChart::mouseDoubleClickEvent(QMouseEvent* event) {
    mousePressEvent(event);
}

void OccupancyChart::mouseMoveEvent(QMouseEvent* event) {
    PlotView::mouseMoveEvent(event);
    if (m_dragging && isModelled()) {
        m_workbench.continueGesture(launchAt(m_workbench.gestureStart(), valueAt(event->position())));
    }
}

void OccupancyChart::mouseReleaseEvent(QMouseEvent* /*event*/) {
    m_dragging = false;
    m_workbench.endGesture();
}

void OccupancyChart::keyPressEvent(QKeyEvent* event) {
    const auto is = [event](Qt::Key key) { return event->key() == key ? 1 : 0; };
    const QPoint direction(is(Qt::Key_Right) - is(Qt::Key_Left), is(Qt::Key_Up) - is(Qt::Key_Down));
    if (direction.isNull() || !isModelled()) {
        event->ignore();
        return;
    }
    m_workbench.setLaunch(nudged(direction));
}

} // namespace warpfit::ui
