#include "ui/pages/profile/time_picture.hpp"

#include "ui/pages/profile/treemap.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>

namespace warpfit::ui {
namespace {

constexpr double leastTilePixels = 200;
constexpr int marginPixels = 7;
constexpr int paddingPixels = 5;
constexpr std::size_t longestTileNameBytes = 200;

/// Breaks a name, which has no spaces, after punctuation or before a capital. The last line is cut in the middle,
/// since names differ most at their ends.
QStringList nameLines(QString name, const QFontMetrics& metrics, int width, int mostLines) {
    QStringList lines;
    while (lines.size() + 1 < mostLines && metrics.horizontalAdvance(name) > width) {
        qsizetype fitting = 1;
        qsizetype lastBreak = 0;
        for (; metrics.horizontalAdvance(name.left(fitting + 1)) <= width; ++fitting) {
            if (!name.at(fitting).isLetterOrNumber()) {
                lastBreak = fitting + 1;
            } else if (name.at(fitting).isUpper() && name.at(fitting - 1).isLower()) {
                lastBreak = fitting;
            }
        }
        if (lastBreak == 0) {
            break;
        }
        lines << name.left(lastBreak);
        name.remove(0, lastBreak);
    }
    return lines << metrics.elidedText(name, Qt::ElideMiddle, width);
}

void paintTileLabel(QPainter& painter, const QRect& room, const QString& share, const QString& name) {
    constexpr int mostNameLines = 3;
    const QFont plain = painter.font();
    const QFontMetrics metrics(plain);
    const QFont bold = scaledFont(plain, 1, true);
    if (room.height() < metrics.ascent() || room.width() < QFontMetrics(bold).horizontalAdvance(share)) {
        return;
    }
    QPoint baseline(room.left(), room.top() + metrics.ascent());
    painter.setFont(bold);
    painter.drawText(baseline, share);
    painter.setFont(plain);
    const int lines = std::min(mostNameLines, (room.height() / metrics.height()) - 1);
    if (lines > 0 && room.width() >= 4 * metrics.height()) {
        for (const QString& line : nameLines(name, metrics, room.width(), lines)) {
            baseline.ry() += metrics.height();
            painter.drawText(baseline, line);
        }
    }
}

} // namespace

TimePicture::TimePicture(QWidget* parent) : QWidget(parent) {
    setObjectName("timePicture");
    setAccessibleName(tr("Where the time goes"));
}

void TimePicture::setRows(ProfileRowsPointer rows, const std::vector<int>& shownNumbers) {
    m_rows = std::move(rows);
    m_isShown.assign(m_rows ? m_rows->rows().size() : 0, false);
    for (const int number : shownNumbers) {
        m_isShown.at(number) = true;
    }
    layOutTiles();
    update();
}

void TimePicture::setCurrent(int number) {
    m_current = number;
    update();
}

QSize TimePicture::minimumSizeHint() const {
    return {inLines(this, 16), inLines(this, 5)};
}

QRect TimePicture::tileArea() const {
    const Legend key = legend();
    const int top = inLines(this, 1.7) + (isLegendBesideTitle(key) ? 0 : key.size().height() + 2);
    return rect().adjusted(marginPixels, top, -marginPixels, -marginPixels);
}

void TimePicture::layOutTiles() {
    m_tiles.clear();
    if (!m_rows) {
        return;
    }
    const QRect area = tileArea();
    const auto& kernels = m_rows->summary()->kernels;
    bool hasRest = false;
    for (int number = 0; number < std::ssize(kernels) && kernels[number].tally.totalNs > 0; ++number) {
        const double share = kernels[number].share.value_or(0);
        if (hasRest) {
            ++m_tiles.back().count;
        } else {
            m_tiles.push_back({.first = number});
            hasRest = share * area.width() * area.height() < leastTilePixels;
        }
        m_tiles.back().totalNs += kernels[number].tally.totalNs;
        m_tiles.back().share += share;
    }
    std::vector<double> weights(m_tiles.size());
    std::ranges::transform(m_tiles, weights.begin(),
                           [](const Tile& tile) { return static_cast<double>(tile.totalNs); });
    const std::vector<QRectF> rects = squarify(weights, area);
    for (std::size_t i = 0; i < rects.size(); ++i) {
        m_tiles[i].rect = QRect(rects[i].topLeft().toPoint(), rects[i].bottomRight().toPoint() - QPoint(1, 1));
    }
}

QRect TimePicture::tileOf(int number) const {
    const auto found = std::ranges::find_if(
        m_tiles, [number](const Tile& tile) { return number >= tile.first && number < tile.first + tile.count; });
    return found != m_tiles.end() ? found->rect : QRect();
}

const TimePicture::Tile* TimePicture::tileAt(QPoint point) const {
    const auto found = std::ranges::find_if(m_tiles, [point](const Tile& tile) { return tile.rect.contains(point); });
    return found != m_tiles.end() ? &*found : nullptr;
}

const KernelSummary* TimePicture::kernelOf(const Tile& tile) const {
    return tile.count == 1 ? &m_rows->summary()->kernels.at(tile.first) : nullptr;
}

QString TimePicture::titleOf(const Tile& tile) const {
    const KernelSummary* kernel = kernelOf(tile);
    return qs(kernel != nullptr ? singleLine(shortened(kernel->shortName, longestTileNameBytes))
                                : formatCount(tile.count, "small kernel"));
}

QString TimePicture::toolTipOf(const Tile& tile) const {
    QStringList lines{titleOf(tile),
                      tr("%1, %2 of kernel time").arg(qs(formatDuration(tile.totalNs)), qs(shareText(tile.share)))};
    if (const KernelSummary* kernel = kernelOf(tile)) {
        lines << qs(formatCount(kernel->tally.calls, "call")) << tr("Fills the GPU: %1").arg(qs(fillText(*kernel)));
    }
    return plainToolTip(lines.join(u'\n'));
}

QColor TimePicture::neutralColor() const {
    return blend(palette().color(QPalette::Base), palette().color(QPalette::Active, QPalette::Text), 0.22);
}

void TimePicture::paintHeading(QPainter& painter) const {
    const double middle = tileArea().top() / 2.0;
    painter.setFont(scaledFont(font(), 1, true));
    painter.setPen(palette().color(QPalette::Text));
    paintLabel(painter, {marginPixels + 1.0, inLines(this, 0.85) * 1.0}, Qt::AlignLeft, accessibleName());
    const Legend key = legend();
    key.paint(painter,
              isLegendBesideTitle(key)
                  ? QPoint(width() - marginPixels - key.size().width(), qRound(middle) - (key.size().height() / 2))
                  : QPoint(marginPixels + 1, inLines(this, 1.6)),
              palette());
}

Legend TimePicture::legend() const {
    std::vector<LegendEntry> entries{{.text = tr("100 % of the GPU filled"), .isOccupancyScale = true}};
    const auto isUnjudged = [](const KernelSummary& kernel) { return !kernel.gpuFill && kernel.tally.totalNs > 0; };
    if (m_rows && std::ranges::any_of(m_rows->summary()->kernels, isUnjudged)) {
        entries.push_back({tr("not known"), neutralColor()});
    }
    return {entries, scaledFont(font(), 0.88), width() - (2 * marginPixels)};
}

bool TimePicture::isLegendBesideTitle(const Legend& key) const {
    return laidOut(accessibleName(), scaledFont(font(), 1, true)).size().width() + key.size().width() <
           width() - inLines(this, 2);
}

void TimePicture::paintTile(QPainter& painter, const Tile& tile) const {
    const KernelSummary* kernel = kernelOf(tile);
    QColor color = kernel != nullptr && kernel->gpuFill ? occupancyColor(*kernel->gpuFill) : neutralColor();
    QColor text = qGray(color.rgb()) > 140 ? QColor(0x14181C) : QColor(Qt::white);
    const auto first = m_isShown.begin() + tile.first;
    if (std::find(first, first + tile.count, true) == first + tile.count) {
        color = blend(palette().color(QPalette::Base), color, 0.15);
        text = blend(color, palette().color(QPalette::Text), 0.45);
    }
    const QRect face = tile.rect.adjusted(1, 1, -1, -1);
    painter.fillRect(face, color);
    painter.setPen(text);
    painter.setFont(scaledFont(font(), 0.88));
    paintTileLabel(painter, face.adjusted(paddingPixels, paddingPixels - 2, 2 - paddingPixels, -2),
                   qs(shareText(tile.share)), titleOf(tile));
}

void TimePicture::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintCard(painter, *this);
    if (m_tiles.empty()) {
        painter.setPen(mutedText(palette()));
        painter.drawText(rect(), Qt::AlignCenter, tr("This profile has no times to draw."));
        return;
    }
    paintHeading(painter);
    for (const Tile& tile : m_tiles) {
        paintTile(painter, tile);
    }
    if (const QRectF current = tileOf(m_current); !current.isEmpty()) {
        // Two rings, so that one stands out on any colour.
        painter.setPen(QPen(palette().base(), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.drawRect(current.adjusted(2, 2, -2, -2));
        painter.setPen(QPen(palette().text(), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.drawRect(current);
    }
}

bool TimePicture::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    if (const Tile* tile = tileAt(help->pos())) {
        QToolTip::showText(help->globalPos(), toolTipOf(*tile), this, tile->rect);
    }
    return true;
}

void TimePicture::resizeEvent(QResizeEvent* /*event*/) {
    layOutTiles();
}

void TimePicture::mousePressEvent(QMouseEvent* event) {
    if (const Tile* tile = tileAt(event->position().toPoint())) {
        emit kernelPicked(tile->first);
    }
}

void TimePicture::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const Tile* tile = tileAt(event->position().toPoint()); tile != nullptr && tile->count == 1) {
        emit kernelPicked(tile->first);
        emit kernelActivated();
    }
}

} // namespace warpfit::ui
