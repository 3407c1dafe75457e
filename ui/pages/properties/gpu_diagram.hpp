#pragma once

#include "warpfit/device/health.hpp"

#include <QColor>
#include <QRectF>
#include <QString>

namespace warpfit::ui {

/// What was read of a device's board, and what is wrong with it.
struct LinkState {
    Board board;
    std::vector<HostProblem> problems;
};

/// One thing in the picture of a GPU, which stands for one property.
struct DiagramPart {
    enum class Look : std::uint8_t {
        Heading,
        Box,   ///< Tinted, in `count` segments.
        Cells, ///< `count` of them, under the text.
        Bus,   ///< Wires, with the text beside them.
        Rate,  ///< A bar that is `share` full, between the text and the figure.
        Has,
        Lacks,
        Remark,
    };

    Look look;
    QRectF box;
    QString text;
    std::string_view key; ///< Empty if it leads nowhere.
    QColor color;
    int count = 1;
    double share = 0;
    QString figure;
};

/// Places what is known of the device in `area`. In a high one, they stand one under the other. What is unknown is left
/// out.
std::vector<DiagramPart> diagramOf(const Device& device, const LinkState& links, const QRectF& area, double linePixels);

} // namespace warpfit::ui
