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
    };

    explicit LineChart(const QString& objectName) : PlotView(objectName) {}

    void setContents(Contents contents);
    [[nodiscard]] const Contents& contents() const { return m_contents; }
    [[nodiscard]] QString title() const override { return m_contents.title; }

protected:
    [[nodiscard]] PlotView* twin() const override;
    [[nodiscard]] Plot plot() const override;
    [[nodiscard]] QString placeholder() const override { return m_contents.placeholder; }
    void paintMarks(QPainter& painter) const override;
    [[nodiscard]] QString readoutAt(QPointF value) const override;
    [[nodiscard]] std::optional<QPointF> pointNear(QPointF value) const override;

private:
    [[nodiscard]] QPen penOf(std::size_t line) const;

    Contents m_contents;
};

} // namespace warpfit::ui
