#pragma once

#include <QSize>
#include <QString>

#include <cstdint>
#include <optional>

namespace warpfit::ui {

/// How a picture of a chart or a page is to look.
struct FigureStyle {
    enum class Size : std::uint8_t { Slide, Column, Own };

    static constexpr int largestSidePixels = 8192;
    static constexpr int leastTextPoints = 4;
    static constexpr int mostTextPoints = 200;

    Size size = Size::Slide;
    QSize ownPixels{1200, 800};
    bool isDark = false;
    bool isTransparent = false;
    std::optional<int> textPoints; ///< By default, what suits the size.
    // These replace the picture's own. An empty one is left out.
    std::optional<QString> title;
    std::optional<QString> caption;
};

} // namespace warpfit::ui
