#include "ui/widgets/sm_lanes.hpp"

#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"

#include <algorithm>

namespace warpfit::ui {
namespace {

QColor emptyColor(const QPalette& palette) {
    return blend(palette.color(QPalette::Base), palette.color(QPalette::Active, QPalette::Text), 0.08);
}

class Lanes {
public:
    Lanes(QPainter& painter, const QPalette& palette, const SmResource& resource, const QRect& bar, int rightLimit)
        : m_painter(painter), m_palette(palette), m_resource(resource), m_bar(bar), m_rightLimit(rightLimit) {}

    void paint(int firstEmptyBlock) {
        const ResourceUse& use = m_resource.use;
        std::vector<std::int64_t> ends(m_resource.lanes);
        for (int lane = 0; lane < m_resource.lanes; ++lane) {
            m_painter.fillRect(area(lane, 0, m_resource.laneCapacity()), emptyColor(m_palette));
        }
        for (const SmPiece& piece : m_resource.resident) {
            paintResident(piece, piece.block >= firstEmptyBlock);
            ends.at(piece.lane) = piece.start + piece.size;
        }
        for (int lane = 0; lane < m_resource.lanes && use.unusable > 0; ++lane) {
            const std::int64_t capacity = m_resource.laneCapacity();
            const std::int64_t start =
                m_resource.stopsNext ? ends.at(lane) : capacity - (use.unusable / m_resource.lanes);
            paintHatching(m_painter, area(lane, start, capacity), m_palette);
        }
        std::ranges::for_each(m_resource.next, [this](const SmPiece& piece) { paintNext(piece); });
        if (m_resource.stopsNext) {
            m_painter.fillRect(m_bar.right(), m_bar.top() - 2, 2, m_bar.height() + 3, errorColor(m_palette));
        }
    }

private:
    [[nodiscard]] int xOf(std::int64_t amount) const {
        const double share =
            static_cast<double>(amount) / static_cast<double>(std::max<std::int64_t>(m_resource.laneCapacity(), 1));
        return qRound(std::min<double>(m_bar.left() + (share * m_bar.width()), m_rightLimit));
    }

    [[nodiscard]] QRect area(int lane, std::int64_t start, std::int64_t end) const {
        const int pitch = m_bar.height() / m_resource.lanes;
        return {xOf(start), m_bar.top() + (lane * pitch), xOf(end) - xOf(start), pitch - 1};
    }

    void paintResident(const SmPiece& piece, bool isEmpty) {
        const ResourceUse& use = m_resource.use;
        const QColor plain = limiterColor(use.limiter);
        const QColor color = piece.block % 2 == 0 ? plain : blend(plain, Qt::black, 0.22);
        const QRect whole = area(piece.lane, piece.start, piece.start + piece.size);
        if (isEmpty) {
            m_painter.fillRect(whole.adjusted(0, 0, -1, 0), blend(m_palette.color(QPalette::Base), plain, 0.22));
            return;
        }
        m_painter.fillRect(whole, color);
        const std::int64_t each = piece.size / piece.warps;
        const std::int64_t used = each * use.used / std::max<std::int64_t>(use.capacity - use.free(), 1);
        const bool isRegisters = use.limiter == Limiter::Registers;
        for (int warp = 0; warp < piece.warps; ++warp) {
            const std::int64_t start = piece.start + (warp * each);
            if (isRegisters || piece.warps == 1) {
                m_painter.fillRect(area(piece.lane, start + used, start + each),
                                   blend(color, m_palette.color(QPalette::Base), 0.6));
            }
            if (whole.width() >= 3 * piece.warps) {
                const QRect edge = area(piece.lane, start, start + each);
                m_painter.fillRect(edge.right(), edge.top(), 1, edge.height(),
                                   blend(color, m_palette.color(QPalette::Base), warp + 1 == piece.warps ? 1 : 0.3));
            }
        }
        const QRect home = isRegisters ? area(piece.lane, piece.start, piece.start + used) : whole;
        const QFontMetrics metrics = m_painter.fontMetrics();
        // A slot that is one block needs no number.
        if (use.limiter != Limiter::Blocks && home.height() >= metrics.ascent() && home.width() > metrics.height()) {
            m_painter.setPen(qGray(color.rgb()) > 150 ? Qt::black : Qt::white);
            paintLabel(m_painter, QRectF(home).center(), Qt::AlignHCenter, QString::number(piece.block + 1));
        }
    }

    void paintNext(const SmPiece& piece) {
        const std::int64_t each = piece.size / piece.warps;
        const std::int64_t end = piece.start + piece.size;
        const std::int64_t room = std::max<std::int64_t>(m_resource.laneCapacity() - piece.start, 0);
        const std::int64_t fittingEnd = std::min(end, piece.start + (room / each * each));
        for (const auto& [from, to] : {std::pair{piece.start, fittingEnd}, std::pair{fittingEnd, end}}) {
            if (const QRect part = area(piece.lane, from, to); part.width() > 1) {
                paintNextPiece(m_painter, part, to <= m_resource.laneCapacity(), m_palette);
            }
        }
    }

    QPainter& m_painter;
    const QPalette& m_palette;
    const SmResource& m_resource;
    QRect m_bar;
    int m_rightLimit;
};

} // namespace

void paintHatching(QPainter& painter, const QRect& area, const QPalette& palette) {
    constexpr int pitch = 5;
    QList<QLine> strokes;
    for (int x = area.left() - area.height(); x < area.right(); x += pitch) {
        const int first = std::max(0, area.left() - x);
        const int last = std::min(area.height() - 1, area.right() - x);
        if (first <= last) {
            strokes << QLine(x + first, area.bottom() - first, x + last, area.bottom() - last);
        }
    }
    painter.setPen(blend(palette.color(QPalette::Base), mutedText(palette), 0.55));
    painter.drawLines(strokes);
}

void paintNextPiece(QPainter& painter, const QRect& area, bool fits, const QPalette& palette) {
    if (!fits) {
        painter.fillRect(area, tint(palette, errorColor(palette)));
    }
    painter.setBrush(Qt::NoBrush);
    painter.setPen(fits ? QPen(mutedText(palette), 1, Qt::DotLine) : QPen(errorColor(palette)));
    painter.drawRect(area.adjusted(0, 0, -1, -1));
}

void paintLanes(QPainter& painter, const QPalette& palette, const SmResource& resource, const QRect& bar,
                int rightLimit, int firstEmptyBlock) {
    Lanes(painter, palette, resource, bar, rightLimit).paint(firstEmptyBlock);
}

} // namespace warpfit::ui
