#include "ui/charts/line_chart.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "warpfit/support/numbers.hpp"

#include <algorithm>

namespace warpfit::ui {
namespace {

// Of the plot's height.
constexpr double bandShare = 0.06;

/// In order, and joined where they touch or nearly do.
std::vector<Span> joinedSpans(std::vector<Span> spans) {
    std::ranges::sort(spans, {}, &Span::least);
    std::vector<Span> joined;
    for (const Span& span : spans) {
        if (!joined.empty() && span.least <= joined.back().most + (span.length() / 2)) {
            joined.back().most = std::max(joined.back().most, span.most);
        } else {
            joined.push_back(span);
        }
    }
    return joined;
}

std::optional<QPointF> nearest(const QList<QPointF>& points, double x) {
    const auto found = std::ranges::min_element(points, {}, [x](QPointF point) { return std::abs(point.x() - x); });
    return found == points.end() ? std::nullopt : std::optional(*found);
}

} // namespace

void LineChart::setContents(Contents contents) {
    m_contents = std::move(contents);
    for (Band& band : m_contents.bands) {
        band.spans = joinedSpans(std::move(band.spans));
    }
    replot();
    redraw();
}

PlotView* LineChart::twin() const {
    auto* chart = new LineChart({});
    chart->setContents(m_contents);
    return chart;
}

QPen LineChart::penOf(std::size_t line) const {
    constexpr std::size_t colorCount = 8;
    const Line& shown = m_contents.lines.at(line);
    if (shown.isLimit) {
        return {mutedText(palette()), 1, Qt::DashLine};
    }
    const double strongWidth = shown.isInSharedLegend ? 3 : 2;
    return {seriesColor(static_cast<int>(line)), shown.isThin ? 1.3 : strongWidth,
            line < colorCount ? Qt::SolidLine : Qt::DotLine};
}

QColor LineChart::colorOfBand(std::size_t band) const {
    if (!m_contents.bands.at(band).isProblem) {
        return hairline(palette());
    }
    return band == 0 ? errorColor(palette()) : timeColor(palette());
}

std::vector<LegendEntry> LineChart::sharedLegend() const {
    std::vector<LegendEntry> entries;
    for (std::size_t line = 0; line < m_contents.lines.size(); ++line) {
        if (m_contents.lines[line].isInSharedLegend) {
            entries.push_back({m_contents.lines[line].name, {}, penOf(line)});
        }
    }
    return entries;
}

Plot LineChart::plot() const {
    constexpr double narrowestX = 4;
    Plot plot{.x = {{m_contents.leastX, m_contents.mostX}, m_contents.xTick, m_contents.xTitle, narrowestX}};
    double top = m_contents.leastTopY;
    for (std::size_t line = 0; line < m_contents.lines.size(); ++line) {
        const Line& shown = m_contents.lines[line];
        if (!shown.isInSharedLegend) {
            plot.legend.push_back({(shown.name + u' ' + shown.legendValue).trimmed(), {}, penOf(line)});
        } else if (standsAlone()) {
            plot.legend.push_back({shown.name, {}, penOf(line)});
        }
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
    for (std::size_t band = 0; band < m_contents.bands.size(); ++band) {
        plot.legend.push_back({m_contents.bands[band].name, colorOfBand(band)});
    }
    plot.y = {{0, (1.05 + (bandShare * static_cast<double>(m_contents.bands.size()))) * top},
              m_contents.yTick,
              m_contents.yUnit,
              top / 50};
    if (const auto x = m_contents.markedX) {
        const QPen pen(palette().color(QPalette::Text), 1.5, Qt::DotLine);
        plot.lines.push_back({QList<QPointF>{{*x, 0}, {*x, plot.y.whole.most}}, pen});
        plot.legend.push_back({tr("this launch"), {}, pen});
    }
    return plot;
}

void LineChart::paintAreas(QPainter& painter) const {
    const double height = bandShare * plotArea().height();
    for (std::size_t band = 0; band < m_contents.bands.size(); ++band) {
        for (const Span& span : m_contents.bands[band].spans) {
            const QRectF whole = areaBetween({span.least, shownY().least}, {span.most, shownY().most});
            if (m_contents.bands[band].isProblem) {
                painter.fillRect(whole, blend(palette().color(QPalette::Base), colorOfBand(band), 0.1));
            }
        }
    }
    for (std::size_t band = 0; band < m_contents.bands.size(); ++band) {
        for (const Span& span : m_contents.bands[band].spans) {
            const QRectF whole = areaBetween({span.least, shownY().least}, {span.most, shownY().most});
            painter.fillRect(QRectF(whole.left(), plotArea().top() + (static_cast<double>(band) * height),
                                    whole.width(), height - 1),
                             colorOfBand(band));
        }
    }
}

void LineChart::paintMarks(QPainter& painter) const {
    for (std::size_t line = 0; line < m_contents.lines.size(); ++line) {
        if (const Line& shown = m_contents.lines[line]; !shown.isLimit && !shown.points.isEmpty()) {
            paintDot(painter, shown.points.back(), penOf(line).color(), shown.isThin ? 3 : 4);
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
    for (const Band& band : m_contents.bands) {
        const auto holdsIt = [value](const Span& span) { return span.least <= value.x() && value.x() <= span.most; };
        if (std::ranges::any_of(band.spans, holdsIt)) {
            lines << band.name;
        }
    }
    return lines.join(u'\n');
}

} // namespace warpfit::ui
