#include "ui/charts/roofline_chart.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/support/numbers.hpp"

#include <cmath>

namespace warpfit::ui {
namespace {

constexpr double tera = 1e12;
// Adding two vectors of floats is 1/12 of an operation a byte.
constexpr double leastExponent = -1.3;

QPointF pointOnRoof(const Roofline& line, double x) {
    return {x, std::log10(line.peakAt(std::pow(10, x)) / tera)};
}

} // namespace

QPointF RooflineChart::valueOf(double operationsPerByte, double operationsPerSecond) {
    return {std::log10(operationsPerByte), std::log10(operationsPerSecond / tera)};
}

void RooflineChart::setColumns(std::span<const DeviceGroup> columns, const QStringList& names, const RateKind& rate) {
    Roofs roofs{.rate = rate};
    for (int number = 0; number < names.size(); ++number) {
        if (const auto line = rooflineOf(columns[number].device, rate.key)) {
            roofs.drawn.push_back({names[number], seriesColor(number), *line});
        } else {
            roofs.leftOut << names[number];
        }
    }
    setRoofs(std::move(roofs));
}

void RooflineChart::setRoofs(Roofs roofs) {
    m_roofs = std::move(roofs);
    QStringList lines;
    for (const Roof& roof : m_roofs.drawn) {
        lines << tr("%1 is limited by memory below %2 %3 per byte.")
                     .arg(roof.name, qs(formatDecimal(roof.line.ridge(), 1)), operations());
    }
    setAccessibleDescription(lines.join(u'\n'));
    replot();
    redraw();
}

QString RooflineChart::title() const {
    return tr("Roofline: %1").arg(qs(m_roofs.rate.label));
}

QString RooflineChart::operations() const {
    return propertyWithKey(m_roofs.rate.key).unit == Unit::Flops ? QStringLiteral("FLOP") : QStringLiteral("OP");
}

PlotView* RooflineChart::twin() const {
    auto* chart = new RooflineChart;
    chart->m_roofs = m_roofs;
    return chart;
}

Plot RooflineChart::plot() const {
    const auto [lowest, highest] =
        std::ranges::minmax(m_roofs.drawn, {}, [](const Roof& roof) { return roof.line.ridge(); });
    Plot plot = plotAcross(
        {std::min(leastExponent, std::log10(lowest.line.ridge()) - 1), std::log10(highest.line.ridge()) + 0.9});
    if (standsAlone() || width() > inLines(this, 32)) {
        plot.legend.push_back({tr("left of a dot: memory-bound")});
    }
    if (!m_roofs.leftOut.isEmpty()) {
        plot.legend.push_back({tr("Rate or bandwidth unknown: %1").arg(m_roofs.leftOut.join(QStringLiteral(", ")))});
    }
    return plot;
}

Plot RooflineChart::plotAcross(Span across) const {
    Plot plot{.direction = Qt::Horizontal | Qt::Vertical, .needsAxisTitles = true};
    std::vector<double> heights;
    for (const Roof& roof : m_roofs.drawn) {
        const QList corners{pointOnRoof(roof.line, across.least), pointOnRoof(roof.line, std::log10(roof.line.ridge())),
                            pointOnRoof(roof.line, across.most)};
        plot.lines.push_back({corners, QPen(roof.color, 2)});
        heights.insert(heights.end(), {corners.front().y(), corners.back().y()});
        if (standsAlone()) {
            plot.legend.push_back({roof.name, {}, plot.lines.back().pen});
        }
    }
    constexpr double narrowest = 0.7;
    plot.x = {across, 1, tr("%1 per byte of memory traffic").arg(operations()), narrowest, Scale::Kind::PowersOfTen};
    plot.y = {{std::ranges::min(heights) - 0.1, std::ranges::max(heights) + 0.25},
              1,
              tr("Peak T%1/s").arg(operations()),
              narrowest,
              Scale::Kind::PowersOfTen};
    return plot;
}

QString RooflineChart::placeholder() const {
    return m_roofs.drawn.empty() ? tr("None of these has both a bandwidth and this rate. Choose another rate.")
                                 : QString();
}

void RooflineChart::paintMarks(QPainter& painter) const {
    for (const Roof& roof : m_roofs.drawn) {
        paintDot(painter, pointOnRoof(roof.line, std::log10(roof.line.ridge())), roof.color, 4.5);
    }
}

std::optional<QPointF> RooflineChart::pointNear(QPointF value) const {
    const auto distance = [value](const Roof& roof) {
        return std::abs(pointOnRoof(roof.line, value.x()).y() - value.y());
    };
    return pointOnRoof(std::ranges::min(m_roofs.drawn, {}, distance).line, value.x());
}

QString RooflineChart::readoutAt(QPointF value) const {
    const double intensity = std::pow(10, value.x());
    QStringList lines{
        tr("At %1 %2 per byte, at most").arg(qs(formatDecimal(intensity, intensity < 10 ? 2 : 0)), operations())};
    for (const Roof& roof : m_roofs.drawn) {
        lines << tr("%1: %2 T%3/s, limited by %4")
                     .arg(roof.name, qs(formatDecimal(roof.line.peakAt(intensity) / tera, intensity < 10 ? 2 : 1)),
                          operations(), intensity < roof.line.ridge() ? tr("memory") : tr("arithmetic"));
    }
    return lines.join(u'\n');
}

} // namespace warpfit::ui
