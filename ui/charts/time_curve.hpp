#pragma once

#include "ui/charts/plot.hpp"
#include "ui/state/replays.hpp"

#include <functional>

namespace warpfit::ui {

/// A replay's measured times along one input, as a chart draws them over its own curve. A point's height is a share of
/// the time scale, from 0 to 1.
class TimeCurve {
public:
    /// Where a point lies in the widget. Absent if it is out of sight.
    using Projection = std::function<std::optional<QPointF>(int value, double height)>;

    TimeCurve() = default;
    TimeCurve(const Workbench& workbench, Axis axis);

    [[nodiscard]] bool isEmpty() const { return m_points.empty(); }
    /// The same for each input, so that the charts can be compared.
    [[nodiscard]] Scale scale() const;
    /// With `fullHeight` for a height of 1, and the launch as it ran as a level across `width`. It is not empty.
    [[nodiscard]] std::vector<PlotLine> lines(double fullHeight, Span width, const QPalette& palette) const;
    [[nodiscard]] std::vector<LegendEntry> legend(const QPalette& palette) const;
    [[nodiscard]] std::vector<QRectF> placesOfMarks(const Projection& project) const;
    void paint(QPainter& painter, const Projection& project, const QPalette& palette) const;

    [[nodiscard]] const std::vector<TimedPoint>& points() const { return m_points; }
    /// The one that the launch stands on, if it has a time.
    [[nodiscard]] std::optional<TimedPoint> currentPoint() const;
    [[nodiscard]] double heightOf(const TimedPoint& point) const;
    [[nodiscard]] const TimedVariant& variantOf(const TimedPoint& point) const {
        return m_placed->variant(point.place);
    }
    [[nodiscard]] std::optional<Launch> launchOf(const TimedPoint& point) const {
        return m_placed->launchOf(point.place);
    }
    /// The point whose mark is under a position in the widget.
    [[nodiscard]] std::optional<TimedPoint> pointAt(QPointF position, const Projection& project) const;
    /// "128 threads: 301 µs ± 2 µs", and the outcome on a second line.
    [[nodiscard]] QString readoutOf(const TimedPoint& point) const;
    /// Those of each point at that value.
    [[nodiscard]] QStringList readoutsAt(int value) const;

    bool operator==(const TimeCurve&) const = default;

private:
    struct Look {
        Mark mark;
        bool isWrong;
        QString meaning;
    };

    [[nodiscard]] Look lookOf(const TimedPoint& point) const;
    [[nodiscard]] double heightOf(std::int64_t timeNs) const;

    PlacedReplayPointer m_placed;
    std::vector<TimedPoint> m_points;
    std::optional<std::size_t> m_current;
    std::optional<std::size_t> m_best;
    std::int64_t m_topNs = 1;
};

} // namespace warpfit::ui
