#include "ui/pages/compare/roofline_chart.hpp"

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

void RooflineChart::setColumns(std::span<const DeviceGroup> columns, const QStringList& names, const RateKind& rate) {
    m_rateName = qs(rate.label);
    m_operations = propertyWithKey(rate.key).unit == Unit::Flops ? QStringLiteral("FLOP") : QStringLiteral("OP");
    m_roofs.clear();
    m_leftOut.clear();
    QStringList lines;
    for (int number = 0; number < names.size(); ++number) {
        const QString& name = names[number];
        if (const auto line = rooflineOf(columns[number].device, rate.key)) {
            m_roofs.push_back({name, seriesColor(number), *line});
            lines << tr("%1 is limited by memory below %2 %3 per byte.")
                         .arg(name, qs(formatDecimal(line->ridge(), 1)), m_operations);
        } else {
            m_leftOut << name;
        }
    }
    setAccessibleDescription(lines.join(u'\n'));
    replot();
    redraw();
}

PlotView* RooflineChart::twin() const {
    auto* chart = new RooflineChart;
    chart->m_rateName = m_rateName;
    chart->m_operations = m_operations;
    chart->m_roofs = m_roofs;
    chart->m_leftOut = m_leftOut;
    return chart;
}

Plot RooflineChart::plot() const {
    const auto ridgeOf = [](const Roof& roof) { return std::log10(roof.line.ridge()); };
    const Span across{std::min(leastExponent, ridgeOf(std::ranges::min(m_roofs, {}, ridgeOf)) - 1),
                      ridgeOf(std::ranges::max(m_roofs, {}, ridgeOf)) + 0.9};
    Plot plot{.direction = Qt::Horizontal | Qt::Vertical, .needsAxisTitles = true};
    std::vector<double> heights;
    for (const Roof& roof : m_roofs) {
        const QList corners{pointOnRoof(roof.line, across.least), pointOnRoof(roof.line, ridgeOf(roof)),
                            pointOnRoof(roof.line, across.most)};
        plot.lines.push_back({corners, QPen(roof.color, 2)});
        heights.insert(heights.end(), {corners.front().y(), corners.back().y()});
        if (standsAlone()) {
            plot.legend.push_back({roof.name, {}, plot.lines.back().pen});
        }
    }
    if (standsAlone() || width() > inLines(this, 32)) {
        plot.legend.push_back({tr("left of a dot: memory-bound")});
    }
    if (!m_leftOut.isEmpty()) {
        plot.legend.push_back({tr("Rate or bandwidth unknown: %1").arg(m_leftOut.join(QStringLiteral(", ")))});
    }
    constexpr double narrowest = 0.7;
    plot.x = {across, 1, tr("%1 per byte of memory traffic").arg(m_operations), narrowest, Scale::Kind::PowersOfTen};
    plot.y = {{std::ranges::min(heights) - 0.1, std::ranges::max(heights) + 0.25},
              1,
              tr("Peak T%1/s").arg(m_operations),
              narrowest,
              Scale::Kind::PowersOfTen};
    return plot;
}

QString RooflineChart::placeholder() const {
    return m_roofs.empty() ? tr("None of these has both a bandwidth and this rate. Choose another rate.") : QString();
}

void RooflineChart::paintMarks(QPainter& painter) const {
    for (const Roof& roof : m_roofs) {
        paintDot(painter, pointOnRoof(roof.line, std::log10(roof.line.ridge())), roof.color, 4.5);
    }
}

std::optional<QPointF> RooflineChart::pointNear(QPointF value) const {
    const auto distance = [value](const Roof& roof) {
        return std::abs(pointOnRoof(roof.line, value.x()).y() - value.y());
    };
    return pointOnRoof(std::ranges::min(m_roofs, {}, distance).line, value.x());
}

QString RooflineChart::readoutAt(QPointF value) const {
    const double intensity = std::pow(10, value.x());
    QStringList lines{
        tr("At %1 %2 per byte, at most").arg(qs(formatDecimal(intensity, intensity < 10 ? 2 : 0)), m_operations)};
    for (const Roof& roof : m_roofs) {
        lines << tr("%1: %2 T%3/s, limited by %4")
                     .arg(roof.name, qs(formatDecimal(roof.line.peakAt(intensity) / tera, intensity < 10 ? 2 : 1)),
                          m_operations, intensity < roof.line.ridge() ? tr("memory") : tr("arithmetic"));
    }
    return lines.join(u'\n');
}

} // namespace warpfit::ui
