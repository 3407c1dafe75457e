#pragma once

#include "ui/charts/occupancy_chart.hpp"
#include "ui/charts/time_curve.hpp"
#include "warpfit/occupancy/sweep.hpp"

#include <QPolygonF>

namespace warpfit::ui {

/// Occupancy as a step function of one input, coloured by limiter, with the pinned scenarios and measured
/// times over it.
class CurveChart : public OccupancyChart {
    Q_OBJECT

public:
    CurveChart(ChartKind kind, Workbench& workbench);

    [[nodiscard]] LimiterSet shownLimiters() const override;
    [[nodiscard]] bool showsTie() const override;
    [[nodiscard]] std::vector<LegendEntry> timeLegend(const QPalette& palette) const override;
    [[nodiscard]] std::string dataCsv() const override;
    [[nodiscard]] QString title() const override;
    /// The corners of each curve in the axes' units: the current launch's, then each pinned scenario's.
    [[nodiscard]] std::vector<QPolygonF> outlines() const;
    /// Where the mark of a variant lies in the widget. Absent if it has none here.
    [[nodiscard]] std::optional<QPointF> positionOfVariant(std::size_t place) const;

protected:
    bool rebuild(const GpuLimits& limits) override;
    [[nodiscard]] Plot plot() const override;
    [[nodiscard]] std::vector<QRectF> placesOfMarks() const override;
    void paintAreas(QPainter& painter) const override;
    void paintMarks(QPainter& painter) const override;
    [[nodiscard]] Launch launchAt(Launch base, QPointF value) const override;
    [[nodiscard]] QString readoutFor(const Launch& launch) const override;
    [[nodiscard]] QString readoutAt(QPointF value) const override;
    void dragTo(QPointF value) override;
    [[nodiscard]] QPointF pointOf(const Launch& launch) const override;
    [[nodiscard]] Launch nudged(QPoint direction) const override;
    [[nodiscard]] QString inputsText(const Launch& launch) const override;

private:
    struct Curve {
        std::vector<Step> steps;
        int value = 0; ///< A pinned scenario's own input.

        bool operator==(const Curve&) const = default;
    };

    [[nodiscard]] std::vector<Step> stepsOf(const GpuLimits& limits, const Launch& launch) const;
    [[nodiscard]] int valueOf(const Launch& launch) const;
    [[nodiscard]] Launch withValue(const Launch& launch, int value) const;
    [[nodiscard]] Scale inputScale() const;
    [[nodiscard]] QPolygonF outlineOf(const std::vector<Step>& steps) const;
    [[nodiscard]] bool hasShortTitle() const;
    [[nodiscard]] bool isInBytes() const;
    /// How far apart the values are that the pointer picks: `usual`, or less while it is zoomed in.
    [[nodiscard]] int pickedUnit(int usual) const;
    /// Null unless its spills belong on this chart.
    [[nodiscard]] std::shared_ptr<const Tuning> tuning() const;
    /// The shared memory of the open Triton kernel, by num_stages.
    [[nodiscard]] std::vector<std::pair<int, int>> stages() const;
    [[nodiscard]] QRect spillBar(const Tuning& tuning, const TuningStep& step) const;
    void paintStages(QPainter& painter) const;
    void paintSpills(QPainter& painter, const Tuning& tuning) const;
    void paintTimeLabel(QPainter& painter) const;
    [[nodiscard]] TimeCurve::Projection timeProjection() const;
    [[nodiscard]] std::optional<TimedPoint> timedPointAt(QPointF value) const;
    /// Of a full SM, in the unit of the y axis.
    [[nodiscard]] double fullHeight() const;
    [[nodiscard]] double xOf(double value) const;
    [[nodiscard]] double yOf(const Step& step) const;
    /// The step's corner at its start, and at its end.
    [[nodiscard]] std::pair<QPointF, QPointF> cornersOf(const Step& step) const;
    [[nodiscard]] QPointF pointOn(const Curve& curve, int value) const;

    Axis m_axis;
    AxisRange m_range;
    int m_mostWarps = 1;
    std::vector<Curve> m_curves{1}; ///< The current launch, then each pinned scenario.
    std::vector<Step> m_upperSteps; ///< The current launch at its best, if its tensor columns are unknown.
    TimeCurve m_times;
};

} // namespace warpfit::ui
