#pragma once

#include "ui/charts/chart_axis.hpp"

#include <QChartView>
#include <QMouseEvent>

#include <functional>

class QAbstractBarSeries;
class QLineSeries;

namespace warpfit::ui {

/// Qt Charts' side of a PlotView: its axes, lines and bars. It takes no input.
class ChartCanvas : public QChartView {
public:
    using Paint = std::function<void(QPainter& painter, const QRectF& exposed)>;

    ChartCanvas(QWidget* parent, Paint under, Paint over);

    /// It touches only the axes and series that differ from before.
    void showPlot(const Plot& plot, const QRectF& area, Span x, Span y, bool hasAxisTitles);
    void showNothing() { chart()->hide(); }

protected:
    void drawBackground(QPainter* painter, const QRectF& exposed) override { m_under(*painter, exposed); }
    void drawForeground(QPainter* painter, const QRectF& exposed) override { m_over(*painter, exposed); }
    // In Qt 6.4, QChartView's own crashes on a press beside its items.
    void mousePressEvent(QMouseEvent* event) override { event->ignore(); }

private:
    void showAxes(const Plot& plot, Span x, Span y, bool hasTitles);
    void showLines(const std::vector<PlotLine>& lines, Span x, Span y);
    void showBars(const std::vector<BarPart>& parts, Qt::Orientations direction, double most);
    void add(QAbstractSeries* series);

    Paint m_under;
    Paint m_over;
    ChartAxis m_x;
    ChartAxis m_y;
    ChartAxis m_right;
    std::vector<QLineSeries*> m_lines;
    QAbstractBarSeries* m_bars = nullptr;
    std::vector<BarPart> m_barParts; ///< What m_bars holds.
};

} // namespace warpfit::ui
