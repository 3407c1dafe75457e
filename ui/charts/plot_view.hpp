#pragma once

#include <QChartView>

#include <optional>

class QValueAxis;

namespace warpfit::ui {

/// What every chart shares: two axes, a title row, and a readout under the pointer.
class PlotView : public QChartView {
    Q_OBJECT

public:
    /// Where a point in the axes' units lies in the viewport.
    [[nodiscard]] QPointF positionOf(double x, double y) const;
    /// Empty unless the pointer is over the plot.
    [[nodiscard]] QString readout() const;

protected:
    explicit PlotView(QWidget* parent);

    [[nodiscard]] virtual QString title() const = 0;
    /// Shown in place of the plot, unless it is empty.
    [[nodiscard]] virtual QString placeholder() const = 0;
    // These are called only while there is no placeholder.
    virtual void paintAreas(QPainter& /*painter*/) const {}
    virtual void paintMarks(QPainter& painter) const = 0;
    [[nodiscard]] virtual QString readoutAt(QPointF value) const = 0;
    /// The point that the readout speaks of.
    [[nodiscard]] virtual QPointF pointNear(QPointF value) const = 0;

    [[nodiscard]] QValueAxis* xAxis() const { return m_xAxis; }
    [[nodiscard]] QValueAxis* yAxis() const { return m_yAxis; }
    /// The free part of the title row.
    [[nodiscard]] QRectF titleRowRest() const;
    [[nodiscard]] QRectF areaBetween(QPointF firstValue, QPointF secondValue) const;
    /// The nearest value within the axes.
    [[nodiscard]] QPointF valueAt(QPointF position) const;
    /// Ticks fall on `leastInterval` times a power of two, as densely as their labels allow.
    void setAxisRange(QValueAxis* axis, double least, double most, double leastInterval);
    void paintDot(QPainter& painter, QPointF value, const QColor& color, double radius) const;

    void drawBackground(QPainter* painter, const QRectF& exposed) override;
    void drawForeground(QPainter* painter, const QRectF& exposed) override;
    // Empty, since QChartView's crashes in Qt 6.4 on a click at the edge, where there is no item.
    void mousePressEvent(QMouseEvent* /*event*/) override {}
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void applyStyle();
    void placePlot();
    void paintReadout(QPainter& painter) const;

    QValueAxis* m_xAxis;
    QValueAxis* m_yAxis;
    std::optional<QPointF> m_pointer;
};

} // namespace warpfit::ui
