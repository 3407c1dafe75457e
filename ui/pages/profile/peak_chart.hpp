#pragma once

#include "ui/charts/roofline_chart.hpp"
#include "ui/state/profile_rows.hpp"

namespace warpfit::ui {

/// One row of a profile on the roofline of the GPU that it ran on, among the longer rows that share that roof.
class PeakChart : public RooflineChart {
    Q_OBJECT

public:
    PeakChart() : RooflineChart(QStringLiteral("peakChart")) {}

    /// `number` is a place in the rows of that grouping, or negative for none.
    void setRow(const ProfileRowsPointer& rows, std::optional<Grouping> grouping, int number);
    /// Where a row's point lies, in the scales' units. Absent if it has none.
    [[nodiscard]] std::optional<QPointF> pointOf(int number) const;

signals:
    void rowPicked(int number);

protected:
    [[nodiscard]] PlotView* twin() const override;
    [[nodiscard]] QString placeholder() const override;
    [[nodiscard]] Plot plot() const override;
    void paintMarks(QPainter& painter) const override;
    [[nodiscard]] QString readoutAt(QPointF value) const override;
    [[nodiscard]] std::optional<QPointF> pointNear(QPointF value) const override;
    void click(QPointF value) override;

private:
    struct Point {
        int number = 0;
        QPointF value;
        QColor color;
        QString readout;
    };

    [[nodiscard]] const Point& nearest(QPointF value) const;

    std::vector<Point> m_points;
    int m_current = -1;
};

} // namespace warpfit::ui
