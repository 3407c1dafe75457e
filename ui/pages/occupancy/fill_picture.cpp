#include "ui/pages/occupancy/fill_picture.hpp"

#include "ui/support/theme.hpp"
#include "ui/widgets/widgets.hpp"

#include <QPainter>

#include <algorithm>

namespace warpfit::ui {

FillPicture::FillPicture(const QString& objectName, QWidget* parent) : QWidget(parent) {
    setObjectName(objectName);
    setFixedHeight(inLines(this, 3.6));
}

void FillPicture::setBars(std::vector<Bar> bars) {
    m_bars = std::move(bars);
    setVisible(!m_bars.empty());
    update();
}

void FillPicture::paintEvent(QPaintEvent* /*event*/) {
    double totalWidth = 0;
    for (const Bar& bar : m_bars) {
        totalWidth += bar.width;
    }
    const double pixelsPerUnit = std::min<double>(width() / totalWidth, inLines(this, 5));
    const int barHeight = height() - inLines(this, 1.1);
    QPainter painter(this);
    painter.setFont(scaledFont(font(), 0.85));
    painter.setPen(mutedText(palette()));
    double left = 0;
    for (const Bar& bar : m_bars) {
        const QRectF slot(qRound(left), 0, qRound(bar.width * pixelsPerUnit) - 3, barHeight);
        painter.fillRect(slot, hairline(palette()));
        painter.fillRect(slot.adjusted(0, barHeight * (1 - bar.fill), 0, 0), accentColor(palette()));
        painter.drawText(slot.translated(0, barHeight), Qt::AlignHCenter | Qt::AlignTop | Qt::TextDontClip, bar.label);
        left += bar.width * pixelsPerUnit;
    }
}

} // namespace warpfit::ui
