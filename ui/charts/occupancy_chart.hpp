#pragma once

#include "ui/charts/chart_options.hpp"
#include "ui/workbench.hpp"

#include <QChartView>

#include <optional>
#include <string>

class QValueAxis;

namespace warpfit::ui {

/// What the curves and the map share: axes, a title row, a readout under the pointer, and setting the launch by
/// pointer or arrow keys.
class OccupancyChart : public QChartView {
    Q_OBJECT

public:
    static OccupancyChart* create(ChartKind kind, Workbench& workbench, QWidget* parent = nullptr);

    [[nodiscard]] ChartKind kind() const { return m_kind; }
    /// Takes the workbench's present state.
    void refresh(const ChartOptions& options);

    /// The limiters that the chart has coloured areas for.
    [[nodiscard]] virtual LimiterSet shownLimiters() const = 0;
    [[nodiscard]] virtual std::string dataCsv() const = 0;

    /// Where a point in the axes' units lies in the viewport.
    [[nodiscard]] QPointF positionOf(double x, double y) const;
    /// Empty unless the pointer is over the plot.
    [[nodiscard]] QString readout() const;

protected:
    OccupancyChart(ChartKind kind, Workbench& workbench, QWidget* parent);

    /// These are called only for a device whose occupancy is modelled.
    virtual void rebuild(const GpuLimits& limits) = 0;
    virtual void paintAreas(QPainter& painter) const = 0;
    virtual void paintMarks(QPainter& painter) const = 0;
    [[nodiscard]] virtual Launch launchAt(Launch base, QPointF value) const = 0;
    [[nodiscard]] virtual QString readoutFor(const Launch& launch) const = 0;
    [[nodiscard]] virtual QPointF pointOf(const Launch& launch) const = 0;
    /// The launch after an arrow key; `direction` has y pointing up.
    [[nodiscard]] virtual Launch nudged(QPoint direction) const = 0;
    [[nodiscard]] virtual QString title() const = 0;

    [[nodiscard]] Workbench& workbench() const { return m_workbench; }
    [[nodiscard]] const ChartOptions& options() const { return m_options; }
    [[nodiscard]] QValueAxis* xAxis() const { return m_xAxis; }
    [[nodiscard]] QValueAxis* yAxis() const { return m_yAxis; }
    /// The free part of the title row.
    [[nodiscard]] QRectF titleRowRest() const;
    [[nodiscard]] QRectF areaBetween(QPointF firstValue, QPointF secondValue) const;
    /// "37.5 % · 3 blocks · 24 of 64 warps", and the limiters on a second line.
    [[nodiscard]] QString resultText(const Launch& launch) const;
    /// Ticks fall on `leastInterval` times a power of two, as densely as their labels allow.
    void setAxisRange(QValueAxis* axis, double least, double most, double leastInterval);
    void paintDot(QPainter& painter, QPointF value, const QColor& color, double radius) const;
    /// Tied limiters share the area, one above the other.
    static void fillByLimiters(QPainter& painter, const QRectF& area, LimiterSet limiters);

    void drawBackground(QPainter* painter, const QRectF& exposed) override;
    void drawForeground(QPainter* painter, const QRectF& exposed) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void applyStyle();
    void placePlot();
    void paintReadout(QPainter& painter) const;
    [[nodiscard]] QPointF valueAt(QPointF position) const;
    [[nodiscard]] bool isModelled() const { return m_workbench.analysis().limits.has_value(); }

    ChartKind m_kind;
    Workbench& m_workbench;
    ChartOptions m_options;
    QValueAxis* m_xAxis;
    QValueAxis* m_yAxis;
    std::optional<QPointF> m_pointer;
    bool m_dragging = false;
};

} // namespace warpfit::ui
