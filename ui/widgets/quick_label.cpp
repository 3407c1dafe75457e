#include "ui/widgets/quick_label.hpp"

#include "ui/widgets/painting.hpp"

#include <QtMath>

namespace warpfit::ui {

QuickLabel::QuickLabel(Lines lines) {
    setTextFormat(Qt::PlainText);
    setWordWrap(lines == Lines::Wrapped);
}

int QuickLabel::heightForWidth(int width) const {
    return wordWrap() ? qCeil(laidOut(text(), font(), width).size().height()) : -1;
}

void QuickLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (wordWrap()) {
        const QStaticText lines = laidOut(text(), font(), width());
        painter.drawStaticText(0, std::max(0, (height() - qCeil(lines.size().height())) / 2), lines);
    } else {
        paintLabel(painter, {0, height() / 2.0}, Qt::AlignLeft, text(), width());
    }
}

} // namespace warpfit::ui
