#include "ui/charts/occupancy_chart.hpp"

#include "ui/charts/curve_chart.hpp"
#include "ui/charts/map_chart.hpp"
#include "ui/common/qt_text.hpp"
#include "ui/common/theme.hpp"
#include "ui/common/widgets.hpp"
#include "warpfit/support/numbers.hpp"

#include <QGraphicsLayout>
#include <QKeyEvent>
#include <QValueAxis>

#include <algorithm>

namespace warpfit::ui {
namespace {

// Around the plot, in lines of text.
constexpr double titleRowLines = 1.9;
constexpr double leftMarginLines = 2.9;
constexpr double bottomMarginLines = 1.8;
constexpr double rightMarginLines = 1.4;

} // namespace

OccupancyChart* OccupancyChart::create(ChartKind kind, Workbench& workbench, QWidget* parent) {
    if (kind == ChartKind::Map) {
        return new MapChart(workbench, parent);
    }
    return new CurveChart(kind, workbench, parent);
}

OccupancyChart::OccupancyChart(ChartKind kind, Workbench& workbench, QWidget* parent)
    : QChartView(parent), m_kind(kind), m_workbench(workbench), m_xAxis(new QValueAxis), m_yAxis(new QValueAxis) {
    // The chart has no background, and so no drop shadow, which would turn SVG and PDF into bitmaps.
    chart()->setBackgroundVisible(false);
    chart()->legend()->hide();
    chart()->setMargins({});
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->addAxis(m_xAxis, Qt::AlignBottom);
    chart()->addAxis(m_yAxis, Qt::AlignLeft);
    for (QValueAxis* axis : {m_xAxis, m_yAxis}) {
        axis->setTickType(QValueAxis::TicksDynamic);
        axis->setTickAnchor(0);
        axis->setTickInterval(1);
        axis->setLabelFormat(QStringLiteral("%.0f"));
        axis->setTruncateLabels(false);
    }
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setInteractive(false);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setMinimumSize(inLines(this, 9), inLines(this, 6));
    setViewportUpdateMode(FullViewportUpdate);
    applyStyle();
}

void OccupancyChart::refresh(const ChartOptions& options) {
    m_options = options;
    const auto& limits = m_workbench.analysis().limits;
    chart()->setVisible(limits.has_value());
    if (limits) {
        rebuild(*limits);
    }
    setAccessibleName(title());
    viewport()->update();
}

void OccupancyChart::applyStyle() {
    for (QValueAxis* axis : {m_xAxis, m_yAxis}) {
        axis->setLabelsFont(scaledFont(font(), 0.9));
        axis->setLabelsColor(mutedText(palette()));
        axis->setLinePen(QPen(hairline(palette()), 1));
        axis->setGridLinePen(QPen(hairline(palette()), 1));
    }
}

void OccupancyChart::placePlot() {
    // A fixed plot keeps neighbouring charts aligned, and spares Qt Charts a layout for each change of label.
    chart()->setPlotArea(QRectF(viewport()->rect())
                             .adjusted(inLines(this, leftMarginLines), inLines(this, titleRowLines),
                                       -inLines(this, rightMarginLines), -inLines(this, bottomMarginLines)));
}

void OccupancyChart::setAxisRange(QValueAxis* axis, double least, double most, double leastInterval) {
    const QRectF plot = chart()->plotArea();
    const double ticksThatFit = axis == m_xAxis ? plot.width() / inLines(this, 3) : plot.height() / inLines(this, 1.4);
    double interval = leastInterval;
    while ((most - least) / interval > std::max(ticksThatFit, 1.0)) {
        interval *= 2;
    }
    // The larger interval goes first, so that the axis never holds a great many ticks in between.
    axis->setTickInterval(std::max(interval, axis->tickInterval()));
    axis->setRange(least, most);
    axis->setTickInterval(interval);
}

QPointF OccupancyChart::positionOf(double x, double y) const {
    const QRectF plot = chart()->plotArea();
    return {plot.left() + (plot.width() * (x - m_xAxis->min()) / (m_xAxis->max() - m_xAxis->min())),
            plot.bottom() - (plot.height() * (y - m_yAxis->min()) / (m_yAxis->max() - m_yAxis->min()))};
}

QPointF OccupancyChart::valueAt(QPointF position) const {
    const QRectF plot = chart()->plotArea();
    const double across = std::clamp((position.x() - plot.left()) / plot.width(), 0.0, 1.0);
    const double up = std::clamp((plot.bottom() - position.y()) / plot.height(), 0.0, 1.0);
    return {std::lerp(m_xAxis->min(), m_xAxis->max(), across), std::lerp(m_yAxis->min(), m_yAxis->max(), up)};
}

QRectF OccupancyChart::areaBetween(QPointF firstValue, QPointF secondValue) const {
    // Whole pixels, so that neighbouring areas meet without a seam.
    return QRectF(positionOf(firstValue.x(), firstValue.y()).toPoint(),
                  positionOf(secondValue.x(), secondValue.y()).toPoint())
        .normalized();
}

QRectF OccupancyChart::titleRowRest() const {
    const int titleWidth = QFontMetrics(scaledFont(font(), 1, true)).horizontalAdvance(title());
    return QRectF(QPointF(titleWidth + inLines(this, 1.6), 0),
                  QPointF(viewport()->width() - inLines(this, 2.2), inLines(this, titleRowLines)));
}

QString OccupancyChart::resultText(const Launch& launch) const {
    const auto& limits = m_workbench.analysis().limits;
    const Occupancy result = limits ? evaluate(*limits, launch) : Occupancy();
    if (result.blocksPerSm == 0) {
        return tr("Cannot run: %1").arg(qs(limiterNames(result.limiters())));
    }
    return tr("%1 · %2\nLimited by %3")
        .arg(qs(formatPercent(result.fraction())), qs(describeResidency(result)), qs(limiterNames(result.limiters())));
}

QString OccupancyChart::readout() const {
    return m_pointer && isModelled() ? readoutFor(launchAt(m_workbench.launch(), valueAt(*m_pointer))) : QString();
}

void OccupancyChart::paintDot(QPainter& painter, QPointF value, const QColor& color, double radius) const {
    const QPointF center = positionOf(value.x(), value.y());
    if (chart()->plotArea().adjusted(-1, -1, 1, 1).contains(center)) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(palette().color(QPalette::Base), 2));
        painter.setBrush(color);
        painter.drawEllipse(center, radius, radius);
    }
}

void OccupancyChart::fillByLimiters(QPainter& painter, const QRectF& area, LimiterSet limiters) {
    const std::vector<Limiter> tied = limiters.list();
    QRectF stripe = area;
    for (const Limiter limiter : tied) {
        painter.fillRect(stripe, limiterColor(limiter));
        stripe.setTop(stripe.top() + (area.height() / static_cast<double>(tied.size())));
    }
}

void OccupancyChart::drawBackground(QPainter* painter, const QRectF& exposed) {
    painter->fillRect(exposed, palette().color(QPalette::Base));
    if (isModelled()) {
        paintAreas(*painter);
    }
}

void OccupancyChart::drawForeground(QPainter* painter, const QRectF& /*exposed*/) {
    const QRect all = viewport()->rect();
    painter->setFont(scaledFont(font(), 1, true));
    painter->setPen(palette().color(QPalette::Text));
    const QRect titleRow(inLines(this, 0.6), 0, all.width() - inLines(this, 2.6), inLines(this, titleRowLines));
    painter->drawText(titleRow, Qt::AlignVCenter,
                      painter->fontMetrics().elidedText(title(), Qt::ElideRight, titleRow.width()));
    painter->setFont(font());
    painter->setBrush(Qt::NoBrush);
    painter->setPen(hasFocus() ? palette().color(QPalette::Highlight) : hairline(palette()));
    painter->drawRect(all.adjusted(0, 0, -1, -1));
    if (isModelled()) {
        paintMarks(*painter);
        paintReadout(*painter);
    } else {
        painter->setPen(mutedText(palette()));
        painter->drawText(all, Qt::AlignCenter, tr("Not modelled for this device.\nChoose another in the tree."));
    }
}

void OccupancyChart::paintReadout(QPainter& painter) const {
    if (!m_pointer) {
        return;
    }
    paintDot(painter, pointOf(launchAt(m_workbench.launch(), valueAt(*m_pointer))), mutedText(palette()), 4.5);
    const QString text = readout();
    painter.setFont(scaledFont(font(), 0.9));
    constexpr int padding = 5;
    const QRect room = viewport()->rect().adjusted(2, 2, -2, -2);
    QRectF box = painter.fontMetrics()
                     .boundingRect(room.adjusted(0, 0, -2 * padding, 0), Qt::TextWordWrap, text)
                     .adjusted(0, 0, (2 * padding) + 1, 2 * padding);
    const double gap = inLines(this, 0.9);
    const bool fitsRight = m_pointer->x() + gap + box.width() < room.right();
    box.moveLeft(std::max<double>(room.left(), fitsRight ? m_pointer->x() + gap : m_pointer->x() - gap - box.width()));
    box.moveTop(std::max<double>(room.top(), std::min(m_pointer->y() + gap, room.bottom() - box.height())));
    painter.setPen(mutedText(palette()));
    painter.setBrush(palette().color(QPalette::Base));
    painter.drawRoundedRect(box, 3, 3);
    painter.setPen(palette().color(QPalette::Text));
    painter.drawText(box.adjusted(padding, padding, -padding, -padding), Qt::TextWordWrap, text);
}

void OccupancyChart::mousePressEvent(QMouseEvent* event) {
    m_dragging = event->button() == Qt::LeftButton && isModelled() && chart()->plotArea().contains(event->position());
    m_workbench.endGesture();
    mouseMoveEvent(event);
}

void OccupancyChart::mouseDoubleClickEvent(QMouseEvent* event) {
    mousePressEvent(event);
}

void OccupancyChart::mouseMoveEvent(QMouseEvent* event) {
    const bool inside = chart()->plotArea().contains(event->position());
    m_pointer = inside || m_dragging ? std::optional(event->position()) : std::nullopt;
    if (m_dragging && isModelled()) {
        m_workbench.continueGesture(launchAt(m_workbench.gestureStart(), valueAt(event->position())));
    }
    viewport()->update();
}

void OccupancyChart::mouseReleaseEvent(QMouseEvent* /*event*/) {
    m_dragging = false;
    m_workbench.endGesture();
}

void OccupancyChart::leaveEvent(QEvent* /*event*/) {
    m_pointer.reset();
    viewport()->update();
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

void OccupancyChart::resizeEvent(QResizeEvent* event) {
    QChartView::resizeEvent(event);
    placePlot();
    refresh(m_options);
}

void OccupancyChart::changeEvent(QEvent* event) {
    QChartView::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) {
        applyStyle();
    }
}

} // namespace warpfit::ui
