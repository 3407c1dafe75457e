#include "ui/pages/occupancy/hardware/sm_picture.hpp"

#include "ui/support/theme.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/support/numbers.hpp"

#include <QPainter>

#include <algorithm>

namespace warpfit::ui {

SmPicture::SmPicture(QWidget* parent) : QWidget(parent) {
    setObjectName("smPicture");
    setAccessibleName(tr("Blocks on each SM"));
    setToolTip(tr("One square for each SM, with the blocks that it held"));
    setMinimumHeight(inLines(this, 7));
}

void SmPicture::setCounts(std::vector<int> blocksBySm) {
    m_blocksBySm = std::move(blocksBySm);
    update();
}

void SmPicture::paintEvent(QPaintEvent* /*event*/) {
    if (m_blocksBySm.empty()) {
        return;
    }
    const int count = static_cast<int>(m_blocksBySm.size());
    const auto columnsAt = [this](int side) { return std::max(1, width() / side); };
    int side = inLines(this, 2.2);
    while (side > 4 && divideRoundingUp(count, columnsAt(side)) * side > height()) {
        --side;
    }
    const int most = std::max(1, std::ranges::max(m_blocksBySm));
    QPainter painter(this);
    painter.setFont(scaledFont(font(), std::min(0.9, 0.6 * side / inLines(this, 1))));
    for (int sm = 0; sm < count; ++sm) {
        const int blocks = m_blocksBySm[sm];
        const QRect square(sm % columnsAt(side) * side, sm / columnsAt(side) * side, side - 2, side - 2);
        painter.fillRect(square, blend(hairline(palette()), palette().color(QPalette::Active, QPalette::Highlight),
                                       blocks == most ? 1 : 0.45 * blocks / most));
        painter.setPen(palette().color(QPalette::Active, blocks == most ? QPalette::HighlightedText : QPalette::Text));
        painter.drawText(square, Qt::AlignCenter, QString::number(blocks));
    }
}

} // namespace warpfit::ui
