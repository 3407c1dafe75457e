#pragma once

#include "ui/charts/chart_options.hpp"
#include "ui/charts/plot_view.hpp"
#include "ui/state/workbench.hpp"

#include <string>

namespace warpfit::ui {

/// What the curves and the map share: setting the launch by pointer or arrow keys.
class OccupancyChart : public PlotView {
    Q_OBJECT

public:
    static OccupancyChart* create(ChartKind kind, Workbench& workbench);
    /// Names the limiters' colours and the lines of some charts of one workbench.
    static std::vector<LegendEntry> legendOf(const std::vector<const OccupancyChart*>& charts, const QPalette& palette);

    [[nodiscard]] ChartKind kind() const { return m_kind; }
    /// Takes the workbench's present state.
    void refresh(const ChartOptions& options);

    /// The limiters that the chart has coloured areas for.
    [[nodiscard]] virtual LimiterSet shownLimiters() const = 0;
    [[nodiscard]] virtual bool showsTie() const { return false; }
    /// What its marks of measured time stand for.
    [[nodiscard]] virtual std::vector<LegendEntry> timeLegend(const QPalette& /*palette*/) const { return {}; }
    [[nodiscard]] virtual std::string dataCsv() const = 0;

protected:
    OccupancyChart(ChartKind kind, Workbench& workbench, const QString& objectName);

    // These are called only for a device whose occupancy is modelled.
    /// Returns whether anything but the current point has changed.
    virtual bool rebuild(const GpuLimits& limits) = 0;
    [[nodiscard]] virtual Launch launchAt(Launch base, QPointF value) const = 0;
    [[nodiscard]] virtual QString readoutFor(const Launch& launch) const = 0;
    [[nodiscard]] virtual QPointF pointOf(const Launch& launch) const = 0;
    /// The launch after an arrow key; `direction` has y pointing up.
    [[nodiscard]] virtual Launch nudged(QPoint direction) const = 0;

    [[nodiscard]] PlotView* twin() const override;
    [[nodiscard]] QString placeholder() const override;
    [[nodiscard]] QString readoutAt(QPointF value) const override;
    [[nodiscard]] std::optional<QPointF> pointNear(QPointF value) const override;
    [[nodiscard]] std::optional<QPointF> draggedPoint() const override { return pointOf(m_workbench.launch()); }
    void dragTo(QPointF value) override;
    void endDrag() override { m_workbench.endGesture(); }
    bool step(QPoint direction) override;

    [[nodiscard]] Workbench& workbench() const { return m_workbench; }
    [[nodiscard]] const ChartOptions& options() const { return m_options; }
    /// "37.5 % · 3 blocks · 24 of 64 warps", and the limiters on a second line.
    [[nodiscard]] QString resultText(const Launch& launch) const;
    /// Whether the x axis is a Triton kernel's num_warps. Each then stands at its exponent, in a column one wide.
    [[nodiscard]] bool showsWarpCounts() const { return m_showsWarpCounts; }
    [[nodiscard]] static Scale warpCountScale();
    /// The column of the launch's num_warps.
    [[nodiscard]] static int warpCountColumn(const Launch& launch);
    [[nodiscard]] static Launch withWarpCountAt(const Launch& launch, double x);
    /// Tied limiters share the area, one above the other.
    static void fillByLimiters(QPainter& painter, const QRectF& area, LimiterSet limiters);
    /// Draws the current launch, with its figures where they cover no line and no other mark.
    void paintCurrentPoint(QPainter& painter) const;
    [[nodiscard]] QRectF pointLabelBox() const;
    [[nodiscard]] virtual std::vector<QRectF> placesOfMarks() const { return {}; }
    /// "72 registers: 37.5 % (3 blocks)"
    [[nodiscard]] QString wholePointLabel() const;
    /// "72 registers"
    [[nodiscard]] virtual QString inputsText(const Launch& launch) const = 0;

    bool event(QEvent* event) override;

private:
    [[nodiscard]] bool isModelled() const { return placeholder().isEmpty(); }
    bool takeState();
    [[nodiscard]] QString outcomeText() const;
    [[nodiscard]] QString pointLabel() const;
    [[nodiscard]] QRegion pointRegion(const QRectF& label) const;

    ChartKind m_kind;
    Workbench& m_workbench;
    ChartOptions m_options;
    mutable QRegion m_pointRegion; ///< Where the point was last drawn.
    bool m_showsWarpCounts = false;
};

} // namespace warpfit::ui
