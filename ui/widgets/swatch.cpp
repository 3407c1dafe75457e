#include "ui/widgets/swatch.hpp"

#include <QPainter>

namespace warpfit::ui {

QIcon swatchOf(const QColor& color) {
    constexpr int sidePixels = 24;
    constexpr int rimPixels = 4;
    QPixmap square(sidePixels, sidePixels);
    square.fill(color);
    QIcon icon(square);
    square.fill(Qt::white);
    QPainter(&square).fillRect(square.rect().marginsRemoved(QMargins() + rimPixels), color);
    icon.addPixmap(square, QIcon::Selected);
    return icon;
}

} // namespace warpfit::ui
