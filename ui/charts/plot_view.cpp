#include "ui/charts/plot_view.hpp"

#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace warpfit::ui {
namespace {

// Around the plot, in lines of text. They are fixed, so that neighbouring charts stay aligned.
constexpr double titleRowLines = 1.9;
constexpr double leftMarginLines = 2.6;
constexpr double bottomMarginLines = 1.6;
constexpr double rightMarginLines = 1.3;
constexpr double axisTitleLines = 1.3;

} // namespace

PlotView::PlotView(QWidget* parent) : QWidget(parent), m_linePixels(inLines(this, 1)) {
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setMinimumSize(inLines(this, 7), inLines(this, 5));
}

void PlotView::setScales(const Scale& x, const Scale& y) {
    if (x != m_x || y != m_y) {
        m_x = x;
        m_y = y;
        update();
    }
}

QRectF PlotView::plotArea() const {
    const double titles = m_showsAxisTitles ? axisTitleLines : 0;
    const auto pixels = [this](double lines) { return std::round(lines * m_linePixels); };
    return QRectF(rect()).adjusted(pixels(leftMarginLines + titles), pixels(titleRowLines), -pixels(rightMarginLines),
                                   -pixels(bottomMarginLines + titles));
}

std::vector<double> PlotView::ticksOf(const Scale& scale) const {
    const QRectF plot = plotArea();
    const double labelLines = scale.labelsBetweenTicks ? 1 : 2.8;
    const double ticksThatFit = (&scale == &m_x ? plot.width() / labelLines : plot.height() / 1.2) / m_linePixels;
    double interval = scale.leastInterval;
    while ((scale.most - scale.least) / interval > std::max(ticksThatFit, 1.0)) {
        interval *= 2;
    }
    std::vector<double> ticks;
    for (int tick = qCeil(scale.least / interval); tick * interval <= scale.most; ++tick) {
        ticks.push_back(tick * interval);
    }
    return ticks;
}

QPointF PlotView::positionOf(double x, double y) const {
    const QRectF plot = plotArea();
    return {plot.left() + (plot.width() * (x - m_x.least) / (m_x.most - m_x.least)),
            plot.bottom() - (plot.height() * (y - m_y.least) / (m_y.most - m_y.least))};
}

QPointF PlotView::valueAt(QPointF position) const {
    const QRectF plot = plotArea();
    const double across = std::clamp((position.x() - plot.left()) / plot.width(), 0.0, 1.0);
    const double up = std::clamp((plot.bottom() - position.y()) / plot.height(), 0.0, 1.0);
    return {std::lerp(m_x.least, m_x.most, across), std::lerp(m_y.least, m_y.most, up)};
}

QRect PlotView::areaBetween(QPointF firstValue, QPointF secondValue) const {
    // Whole pixels, so that neighbouring areas meet without a seam.
    return QRectF(positionOf(firstValue.x(), firstValue.y()).toPoint(),
                  positionOf(secondValue.x(), secondValue.y()).toPoint())
        .normalized()
        .toRect();
}

QRectF PlotView::titleRowRest() const {
    const double titleWidth = laidOut(title(), scaledFont(font(), 1, true)).size().width();
    return {QPointF(titleWidth + inLines(this, 1.6), 0),
            QPointF(width() - inLines(this, 2.2), inLines(this, titleRowLines))};
}

QString PlotView::readout() const {
    return m_pointer && placeholder().isEmpty() ? readoutAt(valueAt(*m_pointer)) : QString();
}

void PlotView::paintDot(QPainter& painter, QPointF value, const QColor& color, double radius) const {
    const QPointF center = positionOf(value.x(), value.y());
    if (plotArea().adjusted(-1, -1, 1, 1).contains(center)) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(palette().base());
        painter.drawEllipse(center, radius + 1, radius + 1);
        painter.setBrush(color);
        painter.drawEllipse(center, radius - 1, radius - 1);
        painter.setRenderHint(QPainter::Antialiasing, false);
    }
}

void PlotView::paintLine(QPainter& painter, QPolygonF values, const QPen& pen) const {
    for (QPointF& point : values) {
        point = positionOf(point.x(), point.y());
    }
    painter.setPen(pen);
    painter.drawPolyline(values);
}

void PlotView::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    const bool isInPlot = plotArea().contains(event->rect());
    if (isInPlot) {
        painter.fillRect(event->rect(), palette().base());
    } else {
        paintCard(painter, *this);
        paintTitles(painter);
    }
    if (const QString text = placeholder(); !text.isEmpty()) {
        painter.setFont(font());
        painter.setPen(mutedText(palette()));
        painter.drawText(rect().adjusted(8, 0, -8, 0), Qt::AlignCenter | Qt::TextWordWrap, text);
        return;
    }
    paintAreas(painter);
    if (hasGrid()) {
        paintGrid(painter);
    }
    if (!isInPlot) {
        paintLabels(painter);
    }
    paintMarks(painter);
    paintReadout(painter);
}

void PlotView::paintGrid(QPainter& painter) const {
    const QRect plot = plotArea().toRect();
    const QColor line = hairline(palette());
    for (const double x : ticksOf(m_x)) {
        painter.fillRect(qRound(positionOf(x, 0).x()), plot.top(), 1, plot.height(), line);
    }
    for (const double y : ticksOf(m_y)) {
        painter.fillRect(plot.left(), qRound(positionOf(0, y).y()), plot.width(), 1, line);
    }
}

void PlotView::paintLabels(QPainter& painter) const {
    const QRectF plot = plotArea();
    const auto labelOf = [](const Scale& scale, double value) {
        return scale.label != nullptr ? scale.label(value) : QString::number(value, 'f', 0);
    };
    painter.setFont(scaledFont(font(), 0.88));
    painter.setPen(mutedText(palette()));
    for (const double x : ticksOf(m_x)) {
        if (const double at = x + (m_x.labelsBetweenTicks ? 0.5 : 0); at <= m_x.most) {
            paintLabel(painter, {positionOf(at, 0).x(), plot.bottom() + (0.8 * m_linePixels)}, Qt::AlignHCenter,
                       labelOf(m_x, x));
        }
    }
    for (const double y : ticksOf(m_y)) {
        paintLabel(painter, {plot.left() - 5, positionOf(0, y).y()}, Qt::AlignRight, labelOf(m_y, y));
    }
    if (m_showsAxisTitles) {
        paintLabel(painter, {plot.center().x(), height() - (0.9 * m_linePixels)}, Qt::AlignHCenter, m_x.title);
        painter.save();
        painter.rotate(-90);
        paintLabel(painter, {-plot.center().y(), 0.9 * m_linePixels}, Qt::AlignHCenter, m_y.title);
        painter.restore();
    }
}

void PlotView::paintTitles(QPainter& painter) const {
    painter.setFont(scaledFont(font(), 1, true));
    painter.setPen(palette().color(QPalette::Text));
    paintLabel(painter, {0.6 * m_linePixels, titleRowLines * m_linePixels / 2}, Qt::AlignLeft, title(),
               width() - (2.4 * m_linePixels));
}

void PlotView::paintReadout(QPainter& painter) const {
    if (!m_pointer) {
        return;
    }
    paintDot(painter, pointNear(valueAt(*m_pointer)), mutedText(palette()), 4.5);
    const QString text = readout();
    painter.setFont(scaledFont(font(), 0.9));
    constexpr int padding = 5;
    const QRect room = rect().adjusted(2, 2, -2, -2);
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
    update();
}

void PlotView::changeEvent(QEvent* event) {
    m_linePixels = inLines(this, 1);
    QWidget::changeEvent(event);
}

void PlotView::mouseMoveEvent(QMouseEvent* event) {
    const bool isDragged = m_pointer && event->buttons().testFlag(Qt::LeftButton);
    m_pointer = isDragged || plotArea().contains(event->position()) ? std::optional(event->position()) : std::nullopt;
    update();
}

} // namespace warpfit::ui
