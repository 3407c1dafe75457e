#include "ui/charts/line_chart.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "warpfit/support/numbers.hpp"

#include <algorithm>

namespace warpfit::ui {
namespace {

std::optional<QPointF> nearest(const QList<QPointF>& points, double x) {
    const auto found = std::ranges::min_element(points, {}, [x](QPointF point) { return std::abs(point.x() - x); });
    return found == points.end() ? std::nullopt : std::optional(*found);
}

} // namespace

void LineChart::setContents(Contents contents) {
    m_contents = std::move(contents);
    replot();
    redraw();
}

PlotView* LineChart::twin() const {
    auto* chart = new LineChart({});
    chart->setContents(m_contents);
    return chart;
}

QPen LineChart::penOf(std::size_t line) const {
    return m_contents.lines.at(line).isLimit ? QPen(mutedText(palette()), 1, Qt::DashLine)
                                             : QPen(seriesColor(static_cast<int>(line)), 2);
}

Plot LineChart::plot() const {
    constexpr double narrowestX = 4;
    Plot plot{.x = {{m_contents.leastX, m_contents.mostX}, m_contents.xTick, m_contents.xTitle, narrowestX}};
    double top = m_contents.leastTopY;
    for (std::size_t line = 0; line < m_contents.lines.size(); ++line) {
        const Line& shown = m_contents.lines[line];
        plot.legend.push_back({(shown.name + u' ' + shown.legendValue).trimmed(), {}, penOf(line)});
        std::optional<double> lastX;
        for (const QPointF point : shown.points) {
            if (!lastX || (m_contents.longestStepX && point.x() - *lastX > *m_contents.longestStepX)) {
                plot.lines.push_back({{}, penOf(line)});
            }
            plot.lines.back().points << point;
            lastX = point.x();
            top = std::max(top, point.y());
        }
    }
    plot.y = {{0, 1.05 * top}, m_contents.yTick, m_contents.yUnit, top / 50};
    if (const auto x = m_contents.markedX) {
        const QPen pen(palette().color(QPalette::Text), 1.5, Qt::DotLine);
        plot.lines.push_back({QList<QPointF>{{*x, 0}, {*x, plot.y.whole.most}}, pen});
        plot.legend.push_back({tr("this launch"), {}, pen});
    }
    return plot;
}

void LineChart::paintMarks(QPainter& painter) const {
    for (std::size_t line = 0; line < m_contents.lines.size(); ++line) {
        if (const Line& shown = m_contents.lines[line]; !shown.isLimit && !shown.points.isEmpty()) {
            paintDot(painter, shown.points.back(), penOf(line).color(), 4);
        }
    }
}

std::optional<QPointF> LineChart::pointNear(QPointF value) const {
    std::optional<QPointF> best;
    for (const Line& line : m_contents.lines) {
        const auto point = nearest(line.points, value.x());
        if (point && (!best || std::abs(point->y() - value.y()) < std::abs(best->y() - value.y()))) {
            best = point;
        }
    }
    return best;
}

QString LineChart::readoutAt(QPointF value) const {
    QStringList lines{qs(formatDecimal(pointNear(value).value_or(value).x(), 0)) + u' ' + m_contents.xUnit};
    for (const Line& line : m_contents.lines) {
        if (const auto point = nearest(line.points, value.x())) {
            lines << tr("%1: %2 %3").arg(line.name, qs(formatDecimal(point->y(), 1)), m_contents.yUnit);
        }
    }
    return lines.join(u'\n');
}

} // namespace warpfit::ui
