#pragma once

#include "ui/charts/plot_view.hpp"

namespace warpfit::ui {

/// A few named lines over one x axis.
class LineChart : public PlotView {
    Q_OBJECT

public:
    struct Line {
        QString name;
        QString legendValue;   ///< Follows the name in the legend.
        QList<QPointF> points; ///< By ascending x.
        bool isLimit = false;  ///< Dashed and grey.
        bool isThin = false;
        bool isInSharedLegend = false; ///< Then the chart's own names it only where the chart stands alone.
    };
    /// Stretches of x where something held, drawn as a strip above the lines.
    struct Band {
        QString name;
        std::vector<Span> spans;
        bool isProblem = false;
    };
    struct Contents {
        QString title;
        QString placeholder;
        std::vector<Line> lines;
        QString xTitle;
        QString xUnit;
        QString yUnit;
        double leastX = 0;
        double mostX = 1;
        double xTick = 1;
        double leastTopY = 1; ///< The y axis runs from 0 to at least this.
        double yTick = 1;
        std::optional<double> longestStepX; ///< Points that are further apart are not joined.
        std::optional<double> markedX;
        std::vector<Band> bands;
    };

    explicit LineChart(const QString& objectName) : PlotView(objectName) {}

    void setContents(Contents contents);
    [[nodiscard]] const Contents& contents() const { return m_contents; }
    [[nodiscard]] QString title() const override { return m_contents.title; }
    [[nodiscard]] std::vector<LegendEntry> sharedLegend() const;

protected:
    [[nodiscard]] PlotView* twin() const override;
    [[nodiscard]] Plot plot() const override;
    [[nodiscard]] QString placeholder() const override { return m_contents.placeholder; }
    void paintAreas(QPainter& painter) const override;
    void paintMarks(QPainter& painter) const override;
    [[nodiscard]] QString readoutAt(QPointF value) const override;
    [[nodiscard]] std::optional<QPointF> pointNear(QPointF value) const override;

private:
    [[nodiscard]] QPen penOf(std::size_t line) const;
    [[nodiscard]] QColor colorOfBand(std::size_t band) const;

    Contents m_contents;
};

} // namespace warpfit::ui
