#pragma once

#include "ui/charts/zoom.hpp"

namespace warpfit::ui {

class ChartCanvas;

/// Every chart. Qt Charts draws its axes, lines and bars; it adds a title row, a legend, a readout and zooming.
class PlotView : public QWidget {
    Q_OBJECT

public:
    [[nodiscard]] virtual QString title() const = 0;
    /// Where a point in the scales' units lies in the widget.
    [[nodiscard]] QPointF positionOf(double x, double y) const;
    [[nodiscard]] QRectF plotArea() const { return m_area; }
    [[nodiscard]] Span shownX() const { return m_x.shown(); }
    [[nodiscard]] Span shownY() const { return m_y.shown(); }
    /// Empty unless the pointer is over the plot.
    [[nodiscard]] QString readout() const;

    /// A new chart of what this one shows, with no controls. One that stands alone has its whole legend.
    [[nodiscard]] PlotView* forFigure(bool standsAlone) const;
    /// It is checked while the chart is to fill its page, which the page sees to.
    [[nodiscard]] QAction* fillAction() const { return m_fill; }

signals:
    void copyRequested();
    void exportRequested();

protected:
    explicit PlotView(const QString& objectName);

    [[nodiscard]] virtual PlotView* twin() const = 0;
    /// Shown in place of the plot, unless it is empty.
    [[nodiscard]] virtual QString placeholder() const { return {}; }
    // The other virtual functions are called only while there is no placeholder.
    [[nodiscard]] virtual Plot plot() const = 0;
    /// Under the grid, the lines and the bars. Nothing is clipped, since Qt's SVG cannot do that.
    virtual void paintAreas(QPainter& /*painter*/) const {}
    virtual void paintMarks(QPainter& painter) const = 0;
    [[nodiscard]] virtual QString readoutAt(QPointF value) const = 0;
    /// The point that the readout speaks of.
    [[nodiscard]] virtual std::optional<QPointF> pointNear(QPointF /*value*/) const { return {}; }

    /// The point that the user moves. With one, a rubber band needs Shift.
    [[nodiscard]] virtual std::optional<QPointF> draggedPoint() const { return {}; }
    virtual void dragTo(QPointF /*value*/) {}
    virtual void endDrag() {}
    virtual void click(QPointF /*value*/) {}
    /// Takes an arrow key, with y pointing up. If it does not, the key pans.
    virtual bool step(QPoint /*direction*/) { return false; }

    /// Takes plot() again, and paints what that changes.
    void replot();
    void redraw(const QRegion& region = {});
    [[nodiscard]] bool standsAlone() const;
    [[nodiscard]] bool isInFigure() const { return m_isInFigure; }
    [[nodiscard]] bool isZoomed() const { return m_x.isZoomed() || m_y.isZoomed(); }
    /// The nearest value that shows.
    [[nodiscard]] QPointF valueAt(QPointF position) const;
    [[nodiscard]] bool shows(QPointF value) const;
    /// The part of it that is in the plot.
    [[nodiscard]] QRect areaBetween(QPointF firstValue, QPointF secondValue) const;
    /// The nearest place in the plot where a label of a point covers none of the `marks`, and if it can, no line.
    [[nodiscard]] QRectF placeForLabel(QPointF value, QSizeF size, const std::vector<QRectF>& marks) const;
    void paintDot(QPainter& painter, QPointF value, const QColor& color, double radius) const;

    bool event(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    enum class Drag : std::uint8_t { None, Point, Band, Pan };

    void createActions();
    void createButtons();
    [[nodiscard]] bool hasAxisTitles() const { return m_plot.needsAxisTitles || m_isInFigure || standsAlone(); }
    /// A small chart needs the room for its title, and has the action in its menu.
    [[nodiscard]] bool hasFillButton() const;
    [[nodiscard]] QRectF titleRowRest() const;
    [[nodiscard]] std::vector<QRectF> placesOfLines() const;
    void arrange();
    void paintUnder(QPainter& painter, const QRectF& exposed) const;
    void paintOver(QPainter& painter, const QRectF& exposed) const;
    void paintTitleRow(QPainter& painter) const;
    void paintReadout(QPainter& painter, QPointF pointer) const;

    void magnify(double factor, QPointF anchorValue);
    void magnifyByKey(double factor);
    void pan(QPointF shares);
    void zoomToBand();
    void showZoom();

    ChartCanvas* m_canvas = nullptr; ///< Made when it is first shown, which keeps most charts out of the start-up time.
    Plot m_plot;
    QString m_heading; ///< The title and the placeholder that were last shown.
    Zoom m_x;
    Zoom m_y;
    QRectF m_area{0, 0, 1, 1};
    Legend m_legend;
    QPoint m_legendCorner;
    bool m_isInFigure = false;
    bool m_isAloneInFigure = false;

    QAction* m_fit = nullptr;
    QAction* m_fill = nullptr;
    QWidget* m_fillButton = nullptr;
    std::optional<QPointF> m_pointer;
    Drag m_drag = Drag::None;
    QPointF m_dragFrom;
    QPointF m_dragTo;
};

} // namespace warpfit::ui
