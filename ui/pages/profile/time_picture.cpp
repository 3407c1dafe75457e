#include "ui/pages/profile/time_picture.hpp"

#include "ui/pages/profile/treemap.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/profile/step_text.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <QMouseEvent>

#include <algorithm>

namespace warpfit::ui {
namespace {

constexpr double leastTilePixels = 200;
constexpr int paddingPixels = 5;
constexpr std::size_t longestTileNameBytes = 200;

/// Breaks a name, which has no spaces, after punctuation or before a capital. The last line is cut in the middle,
/// since names differ most at their ends. There are none if not even its first word fits.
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
        if (lastBreak == 0 && lines.isEmpty()) {
            return {};
        }
        lines << name.left(lastBreak > 0 ? lastBreak : fitting);
        name.remove(0, lines.back().size());
    }
    return lines << metrics.elidedText(name, Qt::ElideMiddle, width);
}

void paintTileLabel(QPainter& painter, const QRect& room, const QString& share, const QString& name) {
    constexpr int mostNameLines = 8;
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
    // A few letters of a name would only puzzle.
    if (room.width() >= 3 * metrics.height() &&
        lines * room.width() >= std::min(7 * metrics.height(), metrics.horizontalAdvance(name))) {
        for (const QString& line : nameLines(name, metrics, room.width(), lines)) {
            baseline.ry() += metrics.height();
            painter.drawText(baseline, line);
        }
    }
}

} // namespace

TimePicture::TimePicture() : PlotView(QStringLiteral("timeChart")) {
    setMinimumSize(inLines(this, 16), inLines(this, 5));
}

PlotView* TimePicture::twin() const {
    auto* picture = new TimePicture;
    picture->m_rows = m_rows;
    picture->m_grouping = m_grouping;
    picture->m_isShown = m_isShown;
    return picture;
}

void TimePicture::setRows(ProfileRowsPointer rows, std::optional<Grouping> grouping,
                          const std::vector<int>& shownNumbers) {
    m_rows = std::move(rows);
    m_grouping = grouping;
    m_isShown.assign(m_rows ? m_rows->rows(grouping).size() : 0, false);
    for (const int number : shownNumbers) {
        m_isShown.at(number) = true;
    }
    m_tiledPixels = {};
    replot();
    redraw();
}

void TimePicture::setCurrent(int number) {
    m_current = number;
    redraw();
}

QString TimePicture::placeholder() const {
    const bool hasTimes = m_rows && !rows().empty() && rows().front().timeNs > 0;
    return hasTimes ? QString() : tr("This profile has no times to draw.");
}

Plot TimePicture::plot() const {
    const Scale side{.narrowest = 0.02, .kind = Scale::Kind::Unlabelled};
    Plot plot{.x = side, .y = side, .direction = Qt::Horizontal | Qt::Vertical, .marginLines = {0.5, 1.8, 0.5, 0.5}};
    if (m_rows->hasPeaks()) {
        plot.legend.push_back({.text = tr("100 % of peak"), .isOccupancyScale = true});
        if (std::ranges::any_of(rows(), [](const auto& row) { return !row.shareOfPeak() && row.timeNs > 0; })) {
            plot.legend.push_back({tr("no rate"), neutralColor()});
        }
        return plot;
    }
    // The step's bar names the same colours.
    if (m_rows->summary()->steps && !standsAlone()) {
        return plot;
    }
    std::array<bool, kernelKindCount> isListed{};
    for (const ProfileRows::Row& row : rows()) {
        if (row.timeNs > 0 && !std::exchange(isListed.at(static_cast<std::size_t>(row.kind)), true)) {
            plot.legend.push_back({qs(kindLabel(row.kind)), kindColor(row.kind)});
        }
    }
    return plot;
}

const std::vector<TimePicture::Tile>& TimePicture::tiles() const {
    const QSizeF whole = plotArea().size();
    const QSizeF zoomed(whole.width() / shownX().length(), whole.height() / shownY().length());
    if (std::exchange(m_tiledPixels, zoomed) == zoomed) {
        return m_tiles;
    }
    m_tiles.clear();
    if (!m_rows) {
        return m_tiles;
    }
    bool hasRest = false;
    for (int number = 0; number < std::ssize(rows()) && rows()[number].timeNs > 0; ++number) {
        const double share = rows()[number].share.value_or(0);
        if (hasRest) {
            ++m_tiles.back().count;
        } else {
            m_tiles.push_back({.first = number});
            hasRest = share * zoomed.width() * zoomed.height() < leastTilePixels;
        }
        m_tiles.back().totalNs += rows()[number].timeNs;
        m_tiles.back().share += share;
    }
    std::vector<double> weights(m_tiles.size());
    std::ranges::transform(m_tiles, weights.begin(),
                           [](const Tile& tile) { return static_cast<double>(tile.totalNs); });
    const std::vector<QRectF> rects = squarify(weights, QRectF(QPointF(), whole));
    const QTransform toValues(1 / whole.width(), 0, 0, -1 / whole.height(), 0, 1);
    for (std::size_t i = 0; i < rects.size(); ++i) {
        m_tiles[i].values = toValues.mapRect(rects[i]);
    }
    return m_tiles;
}

QRect TimePicture::placeOf(const Tile& tile) const {
    return areaBetween(tile.values.topLeft(), tile.values.bottomRight());
}

QRect TimePicture::tileOf(int number) const {
    const auto found = std::ranges::find_if(
        tiles(), [number](const Tile& tile) { return number >= tile.first && number < tile.first + tile.count; });
    return found != tiles().end() ? placeOf(*found) : QRect();
}

const TimePicture::Tile* TimePicture::tileAt(QPointF value) const {
    const auto found = std::ranges::find_if(tiles(), [value](const Tile& tile) { return tile.values.contains(value); });
    return found != tiles().end() ? &*found : nullptr;
}

const ProfileRows::Row* TimePicture::rowOf(const Tile& tile) const {
    return tile.count == 1 ? &rows().at(tile.first) : nullptr;
}

QString TimePicture::titleOf(const Tile& tile) const {
    const ProfileRows::Row* row = rowOf(tile);
    return qs(row != nullptr ? singleLine(shortened(row->shortName, longestTileNameBytes))
                             : formatCount(tile.count, m_grouping ? "small group" : "small kernel"));
}

QString TimePicture::readoutAt(QPointF value) const {
    const Tile* found = tileAt(value);
    if (found == nullptr) {
        return {};
    }
    const Tile& tile = *found;
    QStringList lines{breakable(titleOf(tile)),
                      tr("%1, %2 of kernel time").arg(qs(formatDuration(tile.totalNs)), qs(shareText(tile.share)))};
    const ProfileRows::Row* row = rowOf(tile);
    if (row != nullptr && row->group != nullptr && !row->group->shapes.empty()) {
        lines.insert(1, qs(singleLine(shortened(row->group->shapes, longestTileNameBytes))));
    }
    if (row != nullptr && row->shareOfPeak()) {
        lines << tr("%1, %2 of peak").arg(qs(rateText(row->rate)), qs(peakText(row->rate)));
    } else if (row != nullptr && row->kernel != nullptr) {
        lines << tr("Fills the GPU: %1").arg(qs(fillText(*row->kernel)));
    }
    return lines.join(u'\n');
}

QColor TimePicture::neutralColor() const {
    return blend(palette().color(QPalette::Base), palette().color(QPalette::Active, QPalette::Text), 0.22);
}

QColor TimePicture::colorOf(const Tile& tile) const {
    const ProfileRows::Row* row = rowOf(tile);
    if (row == nullptr) {
        return neutralColor();
    }
    if (const auto share = row->shareOfPeak()) {
        return occupancyColor(*share);
    }
    return m_rows->hasPeaks() ? neutralColor() : kindColor(row->kind);
}

void TimePicture::paintTile(QPainter& painter, const Tile& tile) const {
    QColor color = colorOf(tile);
    QColor text = textColorOn(color);
    const auto first = m_isShown.begin() + tile.first;
    if (std::find(first, first + tile.count, true) == first + tile.count) {
        color = blend(palette().color(QPalette::Base), color, 0.15);
        text = blend(color, palette().color(QPalette::Text), 0.45);
    }
    const QRect face = placeOf(tile).adjusted(1, 1, -1, -1);
    if (face.isEmpty()) {
        return;
    }
    painter.fillRect(face, color);
    painter.setPen(text);
    painter.setFont(scaledFont(font(), 0.88));
    paintTileLabel(painter, face.adjusted(paddingPixels, paddingPixels - 2, 2 - paddingPixels, -2),
                   qs(shareText(tile.share)), titleOf(tile));
}

void TimePicture::paintMarks(QPainter& painter) const {
    for (const Tile& tile : tiles()) {
        paintTile(painter, tile);
    }
    if (const QRectF current = tileOf(m_current); !current.isEmpty()) {
        painter.setBrush(Qt::NoBrush);
        // Two rings, so that one stands out on any colour.
        painter.setPen(QPen(palette().base(), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.drawRect(current.adjusted(2, 2, -2, -2));
        painter.setPen(QPen(palette().text(), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.drawRect(current);
    }
}

void TimePicture::click(QPointF value) {
    if (const Tile* tile = tileAt(value)) {
        emit rowPicked(tile->first);
    }
}

void TimePicture::mouseDoubleClickEvent(QMouseEvent* event) {
    const Tile* tile = plotArea().contains(event->position()) ? tileAt(valueAt(event->position())) : nullptr;
    if (tile != nullptr && tile->count == 1) {
        emit rowPicked(tile->first);
        emit rowActivated();
    } else {
        PlotView::mouseDoubleClickEvent(event);
    }
}

} // namespace warpfit::ui
