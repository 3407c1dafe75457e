#include "ui/charts/time_curve.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "warpfit/kernel/replay_text.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>

namespace warpfit::ui {
namespace {

constexpr std::int64_t microsecondNs = 1000;
constexpr std::int64_t millisecondNs = 1000 * microsecondNs;
// So that its ticks fall on the lines of the grid.
constexpr int timeTickCount = 4;
// One variant that is ten times as slow must not flatten the others.
constexpr std::int64_t mostShownSlowdown = 3;
constexpr std::size_t longestReadoutBytes = 200;

std::int64_t timeUnitNs(std::int64_t topNs) {
    return topNs > timeTickCount * millisecondNs ? millisecondNs : microsecondNs;
}

/// A tick is a round, whole number of its unit.
std::int64_t topOfTimeScale(const Replay& replay) {
    const std::int64_t asRunNs = replay.variants.front().timing.value_or(VariantTiming()).timeNs;
    std::int64_t longestNs = asRunNs + (asRunNs / 4);
    for (const TimedVariant& variant : replay.variants) {
        if (variant.timing && variant.timing->timeNs <= mostShownSlowdown * asRunNs) {
            longestNs = std::max(longestNs, variant.timing->timeNs);
        }
    }
    const std::int64_t unitNs = timeUnitNs(longestNs);
    for (std::int64_t powerNs = unitNs;; powerNs *= 10) {
        for (const int tenths : {10, 15, 20, 25, 30, 40, 50, 60, 80}) {
            const std::int64_t tickNs = powerNs / 10 * tenths;
            if (tickNs % unitNs == 0 && tickNs * timeTickCount >= longestNs) {
                return tickNs * timeTickCount;
            }
        }
    }
}

QPen timePen(TimedPoint::Series series, const QPalette& palette) {
    return {timeColor(palette), 2, series == TimedPoint::Series::FewerBlocks ? Qt::DashLine : Qt::SolidLine,
            Qt::FlatCap, Qt::RoundJoin};
}

QPen asRunLevelPen(const QPalette& palette) {
    return {timeColor(palette), 1, Qt::DotLine};
}

} // namespace

TimeCurve::TimeCurve(const Workbench& workbench, Axis axis) {
    const PlacedReplayPointer placed = workbench.replays().shown();
    m_points = placed ? placed->pointsAlong(axis, workbench.launch()) : std::vector<TimedPoint>();
    if (!isEmpty()) {
        m_placed = placed;
        m_current = workbench.replays().current();
        m_best = placed->replay().best();
        m_topNs = topOfTimeScale(placed->replay());
    }
}

Scale TimeCurve::scale() const {
    const std::int64_t unitNs = timeUnitNs(m_topNs);
    const double top = static_cast<double>(m_topNs) / static_cast<double>(unitNs);
    return {
        {0, top}, top / timeTickCount, unitNs == millisecondNs ? QObject::tr("Time (ms)") : QObject::tr("Time (µs)")};
}

double TimeCurve::heightOf(std::int64_t timeNs) const {
    return std::clamp(static_cast<double>(timeNs) / static_cast<double>(m_topNs), 0.0, 1.0);
}

double TimeCurve::heightOf(const TimedPoint& point) const {
    const auto& timing = variantOf(point).timing;
    return timing ? heightOf(timing->timeNs) : 1;
}

TimeCurve::Look TimeCurve::lookOf(const TimedPoint& point) const {
    const TimedVariant& variant = variantOf(point);
    if (!variant.timing) {
        return {variant.output == VariantOutput::Timeout ? Mark::Hourglass : Mark::Cross, true,
                qs(outputText(variant.output))};
    }
    if (variant.output == VariantOutput::Differs) {
        return {Mark::Ring, true, QObject::tr("output differs")};
    }
    if (variant.timing->timeNs > m_topNs) {
        return {Mark::Arrow, false, QObject::tr("above the scale")};
    }
    if (point.place == m_best) {
        return {Mark::Star, false, QObject::tr("fastest to adopt")};
    }
    if (point.series == TimedPoint::Series::FewerBlocks) {
        return {Mark::Square, false, QObject::tr("same code, fewer blocks")};
    }
    if (point.series != TimedPoint::Series::OneChange) {
        return {Mark::Diamond, false, QObject::tr("other code or several changes")};
    }
    return {Mark::Dot, false,
            variant.output == VariantOutput::Same ? QObject::tr("one change, same output")
                                                  : QObject::tr("output not checked")};
}

std::vector<PlotLine> TimeCurve::lines(double fullHeight, Span width, const QPalette& palette) const {
    std::vector<PlotLine> all;
    if (const auto asRun = m_placed->variant(0).timing) {
        const double level = fullHeight * heightOf(asRun->timeNs);
        all.push_back({QPolygonF(QList<QPointF>{{width.least, level}, {width.most, level}}), asRunLevelPen(palette)});
    }
    for (const auto series :
         {TimedPoint::Series::FewerBlocks, TimedPoint::Series::OtherCode, TimedPoint::Series::OneChange}) {
        all.push_back({{}, timePen(series, palette)});
        bool wasAbove = false;
        for (const TimedPoint& point : m_points) {
            const bool startsIt = point.place == 0 && series != TimedPoint::Series::OtherCode;
            const Look look = lookOf(point);
            if ((point.series != series && !startsIt) || look.isWrong) {
                continue;
            }
            // A line between two that are above the scale would read as level.
            const bool isAbove = look.mark == Mark::Arrow;
            if (std::exchange(wasAbove, isAbove) && isAbove) {
                all.push_back({{}, timePen(series, palette)});
            }
            all.back().points << QPointF(point.value, fullHeight * heightOf(point));
        }
    }
    return all;
}

std::vector<LegendEntry> TimeCurve::legend(const QPalette& palette) const {
    std::vector<LegendEntry> entries;
    if (!isEmpty()) {
        entries.push_back({QObject::tr("as run"), {}, asRunLevelPen(palette)});
    }
    for (const TimedPoint& point : m_points) {
        const Look look = lookOf(point);
        entries.push_back(
            {.text = look.meaning, .area = look.isWrong ? errorColor(palette) : timeColor(palette), .mark = look.mark});
    }
    return entries;
}

std::vector<QRectF> TimeCurve::placesOfMarks(const Projection& project) const {
    const QPointF reach(markRadiusPixels, markRadiusPixels);
    std::vector<QRectF> places;
    for (const TimedPoint& point : m_points) {
        if (const auto center = project(point.value, heightOf(point))) {
            places.emplace_back(*center - reach, *center + reach);
        }
    }
    return places;
}

void TimeCurve::paint(QPainter& painter, const Projection& project, const QPalette& palette) const {
    std::vector<TimedPoint> points = m_points;
    std::ranges::stable_partition(points, [this](const TimedPoint& point) { return point.place != m_best; });
    for (const TimedPoint& point : points) {
        const auto center = project(point.value, heightOf(point));
        if (!center) {
            continue;
        }
        const Look look = lookOf(point);
        const QColor color = look.isWrong ? errorColor(palette) : timeColor(palette);
        painter.setPen(QPen(color, 1));
        const VariantTiming timing = variantOf(point).timing.value_or(VariantTiming());
        const auto low = project(point.value, heightOf(timing.timeNs - timing.spreadNs));
        const auto high = project(point.value, heightOf(timing.timeNs + timing.spreadNs));
        if (low && high && low->y() - high->y() > markRadiusPixels) {
            const QPointF cap(3, 0);
            painter.drawLines({QLineF(*low, *high), QLineF(*low - cap, *low + cap), QLineF(*high - cap, *high + cap)});
        }
        paintMark(painter, *center, look.mark, color, palette);
        if (point.place == m_current) {
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setPen(QPen(color, 1.5));
            painter.setBrush(Qt::NoBrush);
            painter.drawEllipse(*center, markRadiusPixels + 2, markRadiusPixels + 2);
            painter.setRenderHint(QPainter::Antialiasing, false);
        }
    }
}

std::optional<TimedPoint> TimeCurve::currentPoint() const {
    const auto found =
        std::ranges::find_if(m_points, [this](const TimedPoint& each) { return each.place == m_current; });
    return found != m_points.end() && variantOf(*found).timing ? std::optional(*found) : std::nullopt;
}

std::optional<TimedPoint> TimeCurve::pointAt(QPointF position, const Projection& project) const {
    std::optional<TimedPoint> nearest;
    double leastPixels = markRadiusPixels + 2;
    for (const TimedPoint& point : m_points) {
        const auto center = project(point.value, heightOf(point));
        if (center && QLineF(*center, position).length() < leastPixels) {
            leastPixels = QLineF(*center, position).length();
            nearest = point;
        }
    }
    return nearest;
}

QString TimeCurve::readoutOf(const TimedPoint& point) const {
    const TimedVariant& variant = variantOf(point);
    const auto cut = [](const std::string& text) { return qs(singleLine(shortened(text, longestReadoutBytes))); };
    const QString name = cut(changeText(variant.change));
    if (!variant.timing) {
        return QObject::tr("Measured, %1: %2").arg(name, cut(variantOutcome(variant)));
    }
    return QObject::tr("Measured, %1: %2\n%3")
        .arg(name, qs(timeWithSpread(*variant.timing)), cut(capitalized(variantOutcome(variant))));
}

QStringList TimeCurve::readoutsAt(int value) const {
    QStringList readouts;
    for (const TimedPoint& point : m_points) {
        if (point.value == value) {
            readouts << readoutOf(point);
        }
    }
    return readouts;
}

} // namespace warpfit::ui
