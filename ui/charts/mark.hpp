#pragma once

#include <QPainter>

#include <cstdint>

namespace warpfit::ui {

/// Points of a chart differ by shape, so that none is told by its colour alone.
enum class Mark : std::uint8_t { Dot, Square, Diamond, Star, Ring, Arrow, Cross, Hourglass };

inline constexpr double markRadiusPixels = 7;

/// With a rim in the colour of the page, which sets it off from lines and areas.
void paintMark(QPainter& painter, QPointF center, Mark mark, const QColor& color, const QPalette& palette);

} // namespace warpfit::ui
