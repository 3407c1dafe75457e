#pragma once

#include "ui/charts/plot.hpp"

class QAbstractAxis;
class QChart;

namespace warpfit::ui {

/// Keeps one of Qt Charts' axes in step with a scale.
class ChartAxis {
public:
    struct State {
        Scale scale;
        Span shown;
        double lengthLines = 0;
        bool hasTitle = false;
        bool hasGrid = false;
        QFont font;
        QColor textColor;
        QColor gridColor;

        bool operator==(const State&) const = default;
    };

    ChartAxis(QChart& chart, Qt::Alignment side) : m_chart(chart), m_side(side) {}

    /// Whether a scale of bytes is labelled in KiB while that much of it shows.
    [[nodiscard]] static bool isInKibibytes(Span shown);

    /// With no state, the axis goes. Returns whether axis() is another now.
    bool show(const std::optional<State>& state);
    [[nodiscard]] QAbstractAxis* axis() const { return m_axis; }
    /// From the scale's unit to the one that the axis is labelled in.
    [[nodiscard]] double labelled(double value) const;

private:
    void create();
    void setRange();
    [[nodiscard]] double tickInterval() const;

    QChart& m_chart;
    Qt::Alignment m_side;
    QAbstractAxis* m_axis = nullptr;
    State m_state;
};

} // namespace warpfit::ui
