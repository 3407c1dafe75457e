#include "ui/pages/profile/peak_chart.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/profile/step_text.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <cmath>

namespace warpfit::ui {
namespace {

bool canBePlaced(const WorkRate& rate) {
    return rate.bytes > 0 && rate.ns > 0;
}

/// The row's own. Work that only moves data lies under the slope, which all roofs share, so it keeps the main one.
RateKind roofFor(const std::vector<ProfileRows::Row>& rows, int number) {
    const auto hasRoof = [](const ProfileRows::Row& row) { return row.rate && !row.rate->peakKey.empty(); };
    const auto row =
        number >= 0 && hasRoof(rows.at(number)) ? rows.begin() + number : std::ranges::find_if(rows, hasRoof);
    const std::string_view key = row != rows.end() ? row->rate.value_or(WorkRate()).peakKey : "peak_fp32_flops";
    const auto kind = std::ranges::find(rateKinds(), key, &RateKind::key);
    return kind != rateKinds().end() ? *kind : RateKind{key, propertyWithKey(key).label};
}

/// Work without arithmetic stands at one operation a byte, where its height is its bandwidth.
QPointF placeOfRate(const WorkRate& rate) {
    const double intensity = rate.flops > 0 ? rate.flops / rate.bytes : 1;
    return RooflineChart::valueOf(intensity, intensity * rate.bytesPerSecond());
}

QString describePoint(const ProfileRows::Row& row, const WorkRate& rate) {
    constexpr std::size_t longestPointNameBytes = 100;
    return PeakChart::tr("%1\n%2, %3 of peak%4")
        .arg(breakable(qs(singleLine(shortened(row.title(), longestPointNameBytes)))), qs(rateText(rate)),
             qs(peakText(rate)),
             rate.flops > 0 ? QString() : PeakChart::tr("\nIt only moves data, so it stands at 1."));
}

} // namespace

void PeakChart::setRow(const ProfileRowsPointer& rows, std::optional<Grouping> grouping, int number) {
    constexpr double leastOtherShare = 0.01;
    m_points.clear();
    m_current = number;
    if (!rows || !rows->hasPeaks()) {
        setRoofs({});
        return;
    }
    const std::vector<ProfileRows::Row>& all = rows->rows(grouping);
    const RateKind roof = roofFor(all, number);
    for (int each = 0; each < std::ssize(all); ++each) {
        const ProfileRows::Row& row = all[each];
        if ((row.share >= leastOtherShare || each == number) && row.rate && canBePlaced(*row.rate) &&
            (row.rate->peakKey.empty() || row.rate->peakKey == roof.key)) {
            m_points.push_back({each, placeOfRate(*row.rate), kindColor(row.kind), describePoint(row, *row.rate)});
        }
    }
    Roofs roofs{.rate = roof};
    if (const auto& steps = rows->summary()->steps; steps && steps->device) {
        if (const auto line = rooflineOf(*steps->device, roof.key)) {
            roofs.drawn.push_back({qs(singleLine(steps->device->name())), seriesColor(7), *line});
        }
    }
    setRoofs(std::move(roofs));
}

std::optional<QPointF> PeakChart::pointOf(int number) const {
    const auto found = std::ranges::find(m_points, number, &Point::number);
    return found != m_points.end() ? std::optional(found->value) : std::nullopt;
}

PlotView* PeakChart::twin() const {
    auto* chart = new PeakChart;
    chart->m_points = m_points;
    chart->m_current = m_current;
    chart->setRoofs(roofs());
    return chart;
}

QString PeakChart::placeholder() const {
    if (m_points.empty()) {
        return tr("These rows have no rates.");
    }
    return roofs().drawn.empty() ? tr("This GPU's peak for this type is not known.") : QString();
}

Plot PeakChart::plot() const {
    constexpr double marginExponent = 0.3;
    const Roofline& line = roofs().drawn.front().line;
    const QPointF ridge = valueOf(line.ridge(), line.operationsPerSecond);
    Span across{ridge.x() - 1, ridge.x() + marginExponent};
    for (const Point& point : m_points) {
        across = {std::min(across.least, point.value.x() - marginExponent),
                  std::max(across.most, point.value.x() + marginExponent)};
    }
    Plot plot = plotAcross(across);
    for (const Point& point : m_points) {
        plot.y.whole = {std::min(plot.y.whole.least, point.value.y() - marginExponent),
                        std::max(plot.y.whole.most, point.value.y() + marginExponent)};
    }
    plot.marginLines.setLeft(3.1);
    plot.x.title = tr("FLOP per byte");
    plot.y.title = tr("TFLOP/s");
    return plot;
}

void PeakChart::paintMarks(QPainter& painter) const {
    for (const Point& point : m_points) {
        paintDot(painter, point.value, blend(palette().color(QPalette::Base), point.color, 0.55), 3.5);
    }
    if (const auto current = std::ranges::find(m_points, m_current, &Point::number); current != m_points.end()) {
        paintDot(painter, current->value, palette().color(QPalette::Text), 7.5);
        paintDot(painter, current->value, current->color, 4.5);
    }
}

const PeakChart::Point& PeakChart::nearest(QPointF value) const {
    return *std::ranges::min_element(m_points, {}, [this, value](const Point& point) {
        return QLineF(positionOf(point.value.x(), point.value.y()), positionOf(value.x(), value.y())).length();
    });
}

QString PeakChart::readoutAt(QPointF value) const {
    return nearest(value).readout;
}

std::optional<QPointF> PeakChart::pointNear(QPointF value) const {
    return nearest(value).value;
}

void PeakChart::click(QPointF value) {
    emit rowPicked(nearest(value).number);
}

} // namespace warpfit::ui
