#include "ui/pages/occupancy/wave_picture.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/occupancy/sm_layout.hpp"
#include "warpfit/support/numbers.hpp"

namespace warpfit::ui {

WavePicture::WavePicture(const Workbench& workbench, QWidget* parent) : QWidget(parent), m_workbench(workbench) {
    setObjectName("wavePicture");
    setAccessibleName(tr("The whole GPU, wave by wave"));
    setToolTip(tr("A cell is an SM, filled by its share of the blocks that it has room for.\n"
                  "Blocks are drawn as if they were dealt evenly and ended together."));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFixedHeight(inLines(this, 5.6));
    connect(&workbench, &Workbench::changed, this, &WavePicture::refresh);
    connect(&workbench, &Workbench::gestureEnded, this, &WavePicture::refresh);
    refresh();
}

void WavePicture::setLeftOut(bool isLeftOut) {
    m_isLeftOut = isLeftOut;
    refresh();
}

void WavePicture::refresh() {
    const Analysis& analysis = m_workbench.analysis();
    setAccessibleDescription(analysis.waves ? qs(describe(*analysis.waves)) : tr("The launch cannot run."));
    // Nothing goes from under a drag.
    if (analysis.waves || !m_workbench.inGesture()) {
        setHidden(!analysis.waves || m_isLeftOut);
    }
    update();
}

void WavePicture::paintWave(QPainter& painter, const QRect& place, const std::vector<int>& blocks) const {
    const int room = std::max(1, m_workbench.analysis().occupancy.value_or(Occupancy()).blocksPerSm);
    const std::vector<QRectF> cells = cellsIn(place, static_cast<int>(blocks.size()));
    const QColor empty = tieColor(palette());
    for (std::size_t sm = 0; sm < cells.size(); ++sm) {
        const QRect cell = cells[sm].toAlignedRect();
        const int filled = blocks[sm] == 0 ? 0 : std::clamp(cell.height() * blocks[sm] / room, 1, cell.height());
        if (filled < cell.height()) {
            painter.fillRect(cell, empty);
        }
        painter.fillRect(cell.adjusted(0, cell.height() - filled, 0, 0),
                         blocks[sm] < room ? blend(accentColor(palette()), empty, 0.35) : accentColor(palette()));
    }
}

void WavePicture::paintEvent(QPaintEvent* /*event*/) {
    // Beyond that, a cell is less than a pixel.
    constexpr int mostDrawnSms = 2000;
    QPainter painter(this);
    paintCard(painter, *this);
    const int edge = inLines(this, 0.6);
    QPointF title(edge, inLines(this, 0.9));
    painter.setFont(scaledFont(font(), 1, true));
    painter.setPen(palette().color(QPalette::Text));
    title.rx() += paintLabel(painter, title, Qt::AlignLeft, tr("The whole GPU")) + edge;
    painter.setFont(font());
    title.rx() += paintLabel(painter, title, Qt::AlignLeft, accessibleDescription(), width() - title.x() - edge) + edge;
    painter.setPen(mutedText(palette()));
    paintLabel(painter, title, Qt::AlignLeft, tr("A cell is an SM."), width() - title.x() - edge);
    const auto& waves = m_workbench.analysis().waves;
    const auto& reach = m_workbench.analysis().reach;
    if (!waves || !reach || reach->multiprocessors > mostDrawnSms) {
        return;
    }
    const int pitch = static_cast<int>(
        std::clamp<std::int64_t>((width() - edge) / waves->count(), inLines(this, 9.6), inLines(this, 34)));
    const std::int64_t places = std::min<std::int64_t>(waves->count(), std::max(2, (width() - edge) / pitch));
    painter.setFont(scaledFont(font(), 0.82));
    for (int place = 0; place < places; ++place) {
        // Full waves look alike, so the last but one stands for all that have no place.
        const std::int64_t wave = place + 1 == places ? waves->count() : place + 1;
        const QRect area(edge + (place * pitch), inLines(this, 1.7), pitch - edge, inLines(this, 2.75));
        paintWave(painter, area, blocksBySm(*waves, *reach, wave));
        const bool standsForMore = place + 2 == places && places < waves->count();
        paintLabel(painter, QPointF(area.center().x(), area.bottom() + inLines(this, 0.6)), Qt::AlignHCenter,
                   standsForMore ? tr("waves %1 to %2").arg(wave).arg(qs(formatCount(waves->count() - 1)))
                                 : tr("wave %1").arg(qs(formatCount(wave))));
    }
}

} // namespace warpfit::ui
