#include "ui/charts/line_chart.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/support/numbers.hpp"

#include <QPainter>

#include <algorithm>

namespace warpfit::ui {
namespace {

std::optional<QPointF> nearest(const QList<QPointF>& points, double x) {
    const auto found = std::ranges::min_element(points, {}, [x](QPointF point) { return std::abs(point.x() - x); });
    return found == points.end() ? std::nullopt : std::optional(*found);
}

} // namespace

LineChart::LineChart(const QString& objectName, QWidget* parent) : PlotView(parent) {
    setObjectName(objectName);
}

void LineChart::setContents(Contents contents) {
    m_contents = std::move(contents);
    setAccessibleName(title());
    double top = m_contents.leastTopY;
    for (const Line& line : m_contents.lines) {
        for (const QPointF point : line.points) {
            top = std::max(top, point.y());
        }
    }
    setScales({m_contents.leastX, m_contents.mostX, m_contents.xTick}, {0, 1.05 * top, m_contents.yTick});
    update();
}

QPen LineChart::penOf(std::size_t line) const {
    return m_contents.lines.at(line).isLimit ? QPen(mutedText(palette()), 1, Qt::DashLine)
                                             : QPen(seriesColor(static_cast<int>(line)), 2);
}

void LineChart::paintLines(QPainter& painter) const {
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::size_t line = 0; line < m_contents.lines.size(); ++line) {
        const QList<QPointF>& points = m_contents.lines[line].points;
        for (qsizetype first = 0, end = 1; end <= points.size(); ++end) {
            if (end == points.size() ||
                (m_contents.longestStepX && points[end].x() - points[end - 1].x() > *m_contents.longestStepX)) {
                paintLine(painter, points.mid(first, end - first), penOf(line));
                first = end;
            }
        }
    }
}

void LineChart::paintMarks(QPainter& painter) const {
    paintLines(painter);
    const QRectF room = titleRowRest();
    const int swatch = inLines(this, 0.8);
    painter.setFont(scaledFont(font(), 0.9));
    double left = room.left();
    for (std::size_t line = 0; line < m_contents.lines.size(); ++line) {
        const Line& shown = m_contents.lines[line];
        const QString text = (shown.name + u' ' + shown.legendValue).trimmed();
        painter.setPen(penOf(line));
        painter.drawLine(QPointF(left, room.center().y()), QPointF(left + swatch, room.center().y()));
        painter.setPen(palette().color(QPalette::Text));
        left += swatch + 4;
        painter.drawText(QRectF(left, room.top(), width() - left, room.height()), Qt::AlignVCenter, text);
        left += painter.fontMetrics().horizontalAdvance(text) + swatch;
        if (!shown.isLimit && !shown.points.isEmpty()) {
            paintDot(painter, shown.points.back(), penOf(line).color(), 4);
        }
    }
    if (const auto x = m_contents.markedX) {
        const QPointF bottom = positionOf(*x, 0);
        painter.setPen(QPen(palette().color(QPalette::Text), 1.5, Qt::DotLine));
        painter.drawLine(bottom, QPointF(bottom.x(), plotArea().top()));
        const bool fitsRight = bottom.x() < plotArea().right() - inLines(this, 6);
        const QString label = tr("this launch");
        painter.drawText(bottom + QPointF(fitsRight ? 4 : -4 - painter.fontMetrics().horizontalAdvance(label), -4),
                         label);
    }
}

QPointF LineChart::pointNear(QPointF value) const {
    std::optional<QPointF> best;
    for (const Line& line : m_contents.lines) {
        const auto point = nearest(line.points, value.x());
        if (point && (!best || std::abs(point->y() - value.y()) < std::abs(best->y() - value.y()))) {
            best = point;
        }
    }
    return best.value_or(value);
}

QString LineChart::readoutAt(QPointF value) const {
    QStringList lines{qs(formatDecimal(pointNear(value).x(), 0)) + u' ' + m_contents.xUnit};
    for (const Line& line : m_contents.lines) {
        if (const auto point = nearest(line.points, value.x())) {
            lines << tr("%1: %2 %3").arg(line.name, qs(formatDecimal(point->y(), 1)), m_contents.yUnit);
        }
    }
    return lines.join(u'\n');
}

} // namespace warpfit::ui
