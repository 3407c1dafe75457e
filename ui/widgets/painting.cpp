#include "ui/widgets/painting.hpp"

#include "ui/support/theme.hpp"

#include <QCache>
#include <QCoreApplication>
#include <QWidget>

#include <cmath>

namespace warpfit::ui {

void paintStripedCard(QPainter& painter, const QWidget& widget, const QColor& stripe) {
    constexpr int stripePixels = 4;
    paintCard(painter, widget);
    painter.fillRect(0, 0, stripePixels, widget.height(), stripe);
}

QStaticText laidOut(const QString& text, const QFont& font, int wrapWidth) {
    constexpr int mostKeptTexts = 1000;
    using Key = std::pair<QString, std::pair<QFont, int>>;
    static QCache<Key, QStaticText> kept(mostKeptTexts);
    // They hold fonts, which must go before the application does.
    [[maybe_unused]] static const bool isCleared = (qAddPostRoutine([] { kept.clear(); }), true);
    const Key key{text, {font, wrapWidth}};
    if (const QStaticText* found = kept.object(key)) {
        return *found;
    }
    QString shown = QString(text).replace(u'\n', QChar::LineSeparator);
    if (wrapWidth >= 0) {
        shown.replace(QStringLiteral(" %"), QStringLiteral("\u00A0%"));
    }
    QStaticText made(shown);
    made.setTextFormat(Qt::PlainText);
    // A kernel's name has no spaces to break at.
    QTextOption wrapping;
    wrapping.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    made.setTextOption(wrapping);
    made.setTextWidth(wrapWidth);
    made.prepare({}, font);
    kept.insert(key, new QStaticText(made));
    return made;
}

void paintCard(QPainter& painter, const QWidget& widget) {
    const QPalette& palette = widget.palette();
    // A transparent picture has nothing behind its cards either.
    if (palette.color(QPalette::Window).alpha() > 0) {
        painter.fillRect(widget.rect(), palette.base());
    }
    painter.setBrush(Qt::NoBrush);
    painter.setPen(widget.hasFocus() ? palette.color(QPalette::Highlight) : hairline(palette));
    painter.drawRect(widget.rect().adjusted(0, 0, -1, -1));
}

double paintLabel(QPainter& painter, QPointF anchor, Qt::Alignment alignment, const QString& text, double mostWidth) {
    QStaticText label = laidOut(text, painter.font());
    if (label.size().width() > mostWidth + 1) {
        label = laidOut(painter.fontMetrics().elidedText(text, Qt::ElideRight, qFloor(mostWidth)), painter.font());
    }
    const QSizeF size = label.size();
    const double shareToTheLeft =
        alignment == Qt::AlignHCenter ? 0.5 : static_cast<double>(alignment == Qt::AlignRight);
    const QPoint corner = (anchor - QPointF(shareToTheLeft * size.width(), size.height() / 2)).toPoint();
    painter.drawStaticText(corner, label);
    return size.width();
}

void paintRounded(QPainter& painter, const QRectF& box, const QColor& fill, double radius) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(fill);
    painter.drawRoundedRect(box, radius, radius);
    painter.restore();
}

std::vector<QRectF> cellsIn(const QRectF& area, int count) {
    std::vector<QRectF> cells;
    if (count <= 0 || area.isEmpty()) {
        return cells;
    }
    const int squarest = std::clamp(qRound(std::sqrt(count * area.height() / area.width())), 1, count);
    // Full rows read better, where they leave the cells near to square.
    int rows = squarest;
    for (const int near : {squarest - 2, squarest + 1, squarest - 1, squarest}) {
        if (near > 2 && count % near == 0) {
            rows = near;
        }
    }
    const int columns = (count + rows - 1) / rows;
    rows = (count + columns - 1) / columns;
    const auto wholePixels = [](double pixels) { return pixels >= 3 ? std::floor(pixels) : pixels; };
    const QSizeF pitch(wholePixels(area.width() / columns), wholePixels(area.height() / rows));
    const double gap =
        std::min(pitch.width(), pitch.height()) >= 3 ? std::ceil(std::min(pitch.height(), 36.0) / 12) : 0;
    const QPointF corner = (area.center() - (QPointF(columns * pitch.width(), rows * pitch.height()) / 2)).toPoint();
    for (int cell = 0; cell < count; ++cell) {
        const auto [row, column] = std::div(cell, columns);
        cells.emplace_back(corner + QPointF(column * pitch.width(), row * pitch.height()), pitch - QSizeF(gap, gap));
    }
    return cells;
}

} // namespace warpfit::ui
