#pragma once

#include "ui/charts/legend.hpp"

#include <QMarginsF>
#include <QPolygonF>

#include <cstdint>
#include <optional>

// What a chart draws, as values.
namespace warpfit::ui {

struct Span {
    double least = 0;
    double most = 1;

    [[nodiscard]] double length() const { return most - least; }
    bool operator==(const Span&) const = default;
};

struct Scale {
    enum class Kind : std::uint8_t {
        Linear,
        Bytes,       ///< Labelled in KiB, until it is zoomed in far.
        PowersOfTen, ///< Its values are the exponents.
        Names,       ///< One for each unit from the start.
        Lengths,     ///< Of bars. It has no labels, so it always shows its start.
        Unlabelled
    };

    Span whole;
    /// Of the whole, ticks fall on it times a power of two, as densely as their labels allow.
    double interval = 1;
    QString title;
    /// How far it zooms in. With 0, it does not zoom.
    double narrowest = 0;
    Kind kind = Kind::Linear;
    QStringList names;

    bool operator==(const Scale&) const = default;
};

struct PlotLine {
    QPolygonF points;
    QPen pen;

    bool operator==(const PlotLine&) const = default;
};

/// One colour's part of each bar. Bars stand on the whole numbers from 0, and their parts are stacked.
struct BarPart {
    QColor color;
    QList<double> lengths;

    bool operator==(const BarPart&) const = default;
};

struct Plot {
    Scale x;
    Scale y;
    /// For marks that have their own unit. Its whole is as high as the whole of y.
    std::optional<Scale> right;
    QColor rightColor;
    /// What the wheel and the keys zoom, and the way that bars grow. A rubber band zooms both ways.
    Qt::Orientations direction = Qt::Horizontal;
    std::vector<PlotLine> lines;
    std::vector<BarPart> bars;
    std::vector<LegendEntry> legend;
    bool hasGrid = true;
    bool needsAxisTitles = false; ///< Otherwise it has them only alone and in pictures.
    /// Around the plot, without axis titles. They are fixed, so that neighbouring charts stay aligned.
    QMarginsF marginLines{2.6, 1.9, 1.3, 1.6};

    bool operator==(const Plot&) const = default;
};

} // namespace warpfit::ui
