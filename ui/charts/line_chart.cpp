#include "ui/charts/line_chart.hpp"

#include "ui/common/qt_text.hpp"
#include "ui/common/theme.hpp"
#include "ui/common/widgets.hpp"
#include "warpfit/support/numbers.hpp"

#include <QLineSeries>
#include <QValueAxis>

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
    setFocusPolicy(Qt::NoFocus);
    setRenderHint(QPainter::Antialiasing);
}

void LineChart::setContents(Contents contents) {
    m_contents = std::move(contents);
    setAccessibleName(title());
    rebuild();
}

QPen LineChart::penOf(std::size_t line) const {
    return m_contents.lines.at(line).isLimit ? QPen(mutedText(palette()), 1, Qt::DashLine)
                                             : QPen(seriesColor(static_cast<int>(line)), 2);
}

QLineSeries* LineChart::seriesAt(std::size_t position) {
    if (position == m_series.size()) {
        chart()->addSeries(m_series.emplace_back(new QLineSeries));
        m_series.back()->attachAxis(xAxis());
        m_series.back()->attachAxis(yAxis());
    }
    return m_series.at(position);
}

void LineChart::rebuild() {
    chart()->setVisible(placeholder().isEmpty());
    double top = m_contents.leastTopY;
    std::size_t used = 0;
    for (std::size_t line = 0; line < m_contents.lines.size(); ++line) {
        const QList<QPointF>& points = m_contents.lines[line].points;
        for (qsizetype first = 0, end = 1; end <= points.size(); ++end) {
            top = std::max(top, points[end - 1].y());
            if (end == points.size() ||
                (m_contents.longestStepX && points[end].x() - points[end - 1].x() > *m_contents.longestStepX)) {
                QLineSeries* series = seriesAt(used++);
                series->setPen(penOf(line));
                series->replace(points.mid(first, end - first));
                first = end;
            }
        }
    }
    for (; m_series.size() > used; m_series.pop_back()) {
        chart()->removeSeries(m_series.back());
        delete m_series.back();
    }
    setAxisRange(xAxis(), m_contents.leastX, m_contents.mostX, m_contents.xTick);
    setAxisRange(yAxis(), 0, 1.05 * top, m_contents.yTick);
    viewport()->update();
}

void LineChart::resizeEvent(QResizeEvent* event) {
    PlotView::resizeEvent(event);
    rebuild();
}

void LineChart::paintMarks(QPainter& painter) const {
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
        painter.drawLine(bottom, QPointF(bottom.x(), chart()->plotArea().top()));
        const bool fitsRight = bottom.x() < chart()->plotArea().right() - inLines(this, 6);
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
