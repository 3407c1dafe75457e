#include "ui/charts/plot_view.hpp"

#include "ui/common/theme.hpp"
#include "ui/common/widgets.hpp"

#include <QGraphicsLayout>
#include <QMouseEvent>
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

PlotView::PlotView(QWidget* parent) : QChartView(parent), m_xAxis(new QValueAxis), m_yAxis(new QValueAxis) {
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
    setMouseTracking(true);
    setInteractive(false);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setMinimumSize(inLines(this, 9), inLines(this, 6));
    setViewportUpdateMode(FullViewportUpdate);
    applyStyle();
}

void PlotView::applyStyle() {
    for (QValueAxis* axis : {m_xAxis, m_yAxis}) {
        axis->setLabelsFont(scaledFont(font(), 0.9));
        axis->setLabelsColor(mutedText(palette()));
        axis->setLinePen(QPen(hairline(palette()), 1));
        axis->setGridLinePen(QPen(hairline(palette()), 1));
    }
}

void PlotView::placePlot() {
    // A fixed plot keeps neighbouring charts aligned, and spares Qt Charts a layout for each change of label.
    chart()->setPlotArea(QRectF(viewport()->rect())
                             .adjusted(inLines(this, leftMarginLines), inLines(this, titleRowLines),
                                       -inLines(this, rightMarginLines), -inLines(this, bottomMarginLines)));
}

void PlotView::setAxisRange(QValueAxis* axis, double least, double most, double leastInterval) {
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

QPointF PlotView::positionOf(double x, double y) const {
    const QRectF plot = chart()->plotArea();
    return {plot.left() + (plot.width() * (x - m_xAxis->min()) / (m_xAxis->max() - m_xAxis->min())),
            plot.bottom() - (plot.height() * (y - m_yAxis->min()) / (m_yAxis->max() - m_yAxis->min()))};
}

QPointF PlotView::valueAt(QPointF position) const {
    const QRectF plot = chart()->plotArea();
    const double across = std::clamp((position.x() - plot.left()) / plot.width(), 0.0, 1.0);
    const double up = std::clamp((plot.bottom() - position.y()) / plot.height(), 0.0, 1.0);
    return {std::lerp(m_xAxis->min(), m_xAxis->max(), across), std::lerp(m_yAxis->min(), m_yAxis->max(), up)};
}

QRectF PlotView::areaBetween(QPointF firstValue, QPointF secondValue) const {
    // Whole pixels, so that neighbouring areas meet without a seam.
    return QRectF(positionOf(firstValue.x(), firstValue.y()).toPoint(),
                  positionOf(secondValue.x(), secondValue.y()).toPoint())
        .normalized();
}

QRectF PlotView::titleRowRest() const {
    const int titleWidth = QFontMetrics(scaledFont(font(), 1, true)).horizontalAdvance(title());
    return QRectF(QPointF(titleWidth + inLines(this, 1.6), 0),
                  QPointF(viewport()->width() - inLines(this, 2.2), inLines(this, titleRowLines)));
}

QString PlotView::readout() const {
    return m_pointer && placeholder().isEmpty() ? readoutAt(valueAt(*m_pointer)) : QString();
}

void PlotView::paintDot(QPainter& painter, QPointF value, const QColor& color, double radius) const {
    const QPointF center = positionOf(value.x(), value.y());
    if (chart()->plotArea().adjusted(-1, -1, 1, 1).contains(center)) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(palette().color(QPalette::Base), 2));
        painter.setBrush(color);
        painter.drawEllipse(center, radius, radius);
    }
}

void PlotView::drawBackground(QPainter* painter, const QRectF& exposed) {
    painter->fillRect(exposed, palette().color(QPalette::Base));
    if (placeholder().isEmpty()) {
        paintAreas(*painter);
    }
}

void PlotView::drawForeground(QPainter* painter, const QRectF& /*exposed*/) {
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
    if (placeholder().isEmpty()) {
        paintMarks(*painter);
        paintReadout(*painter);
    } else {
        painter->setPen(mutedText(palette()));
        painter->drawText(all, Qt::AlignCenter, placeholder());
    }
}

void PlotView::paintReadout(QPainter& painter) const {
    if (!m_pointer) {
        return;
    }
    paintDot(painter, pointNear(valueAt(*m_pointer)), mutedText(palette()), 4.5);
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

void PlotView::leaveEvent(QEvent* /*event*/) {
    m_pointer.reset();
    viewport()->update();
}

void PlotView::changeEvent(QEvent* event) {
    QChartView::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) {
        applyStyle();
    }
}

void PlotView::mouseMoveEvent(QMouseEvent* event) {
    const bool isDragged = m_pointer && event->buttons().testFlag(Qt::LeftButton);
    m_pointer =
        isDragged || chart()->plotArea().contains(event->position()) ? std::optional(event->position()) : std::nullopt;
    viewport()->update();
}

void PlotView::resizeEvent(QResizeEvent* event) {
    // First, or the axes are laid out for the old plot.
    placePlot();
    QChartView::resizeEvent(event);
}

} // namespace warpfit::ui
