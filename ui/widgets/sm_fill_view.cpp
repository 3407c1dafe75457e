#include "ui/widgets/sm_fill_view.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/sm_lanes.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/support/numbers.hpp"

#include <QHelpEvent>
#include <QToolTip>

namespace warpfit::ui {
namespace {

constexpr int edgePixels = 9;
constexpr double keyRowLines = 1.8;
constexpr double reasonLines = 2.4;

double rowWeight(const SmResource& resource) {
    switch (resource.use.limiter) {
    case Limiter::Registers: return 3;
    case Limiter::Warps:
    case Limiter::SharedMemory: return 1.35;
    default: return 1;
    }
}

QString useText(const ResourceUse& use) {
    return QStringLiteral("%1: %2").arg(qs(use.label), qs(describe(use)));
}

QString heldText(const ResourceUse& use) {
    const bool inKibi = use.limiter == Limiter::SharedMemory || use.limiter == Limiter::Registers;
    const std::int64_t unit = inKibi ? kibibyte : (use.limiter == Limiter::Warps ? threadsPerWarp : 1);
    const auto amount = [unit](std::int64_t value) {
        return qs(formatDecimal(static_cast<double>(value) / static_cast<double>(unit), value < 10 * unit ? 1 : 0));
    };
    const QString form = use.limiter == Limiter::SharedMemory
                             ? QObject::tr("%1 of %2 KiB")
                             : (inKibi ? QObject::tr("%1K of %2K") : QObject::tr("%1 of %2"));
    return (use.isUpperBound ? QStringLiteral("≤ ") : QString()) +
           form.arg(amount(use.capacity - use.free()), amount(use.capacity));
}

} // namespace

SmFillView::SmFillView(const QString& objectName, QWidget* parent) : QWidget(parent) {
    setObjectName(objectName);
    setAccessibleName(tr("How blocks fill one SM"));
    setAttribute(Qt::WA_OpaquePaintEvent);
}

void SmFillView::setLaunch(const std::optional<GpuLimits>& limits, const Launch& launch) {
    m_resources = limits ? smLayout(*limits, launch) : std::vector<SmResource>();
    // One barrier never limits more than the block limit does.
    std::erase_if(m_resources, [&launch](const SmResource& resource) {
        return resource.use.limiter == Limiter::Barriers && launch.barriers <= 1;
    });
    m_reason = limits ? qs(whyNoMoreBlocks(*limits, launch)) : QString();
    m_blocksOfGrid.reset();
    if (const auto reach = limits ? reachOf(*limits, launch) : std::nullopt;
        limits && reach && reach->blocksPerBusySm < evaluate(*limits, launch).blocksPerSm) {
        m_blocksOfGrid = reach->blocksPerBusySm;
        m_reason = tr("The grid gives a busy SM only %1. The rest of its room stays empty.")
                       .arg(qs(formatCount(reach->blocksPerBusySm, "block")));
    }
    QStringList lines{m_reason};
    for (const SmResource& resource : m_resources) {
        lines << useText(resource.use);
    }
    setAccessibleDescription(lines.join(u'\n'));
    update();
}

bool SmFillView::isCompact() const {
    return height() < inLines(this, 10);
}

std::vector<QRect> SmFillView::rows() const {
    double weights = 0;
    for (const SmResource& resource : m_resources) {
        weights += rowWeight(resource);
    }
    double top = isCompact() ? edgePixels : inLines(this, keyRowLines);
    const double room = height() - top - (isCompact() ? edgePixels : inLines(this, reasonLines));
    std::vector<QRect> all;
    for (const SmResource& resource : m_resources) {
        const double rowHeight = room * rowWeight(resource) / weights;
        all.emplace_back(edgePixels, qRound(top), width() - (2 * edgePixels), qRound(rowHeight));
        top += rowHeight;
    }
    return all;
}

void SmFillView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintCard(painter, *this);
    if (m_resources.empty()) {
        return;
    }
    const std::vector<QRect> places = rows();
    for (std::size_t i = 0; i < places.size(); ++i) {
        paintResource(painter, m_resources[i], places[i]);
    }
    if (!isCompact()) {
        paintKey(painter);
        painter.setFont(scaledFont(font(), 0.95));
        painter.setPen(palette().color(QPalette::Text));
        const QStaticText reason = laidOut(m_reason, painter.font(), width() - (2 * edgePixels));
        painter.drawStaticText(edgePixels, height() - qRound((inLines(this, reasonLines) + reason.size().height()) / 2),
                               reason);
    }
}

void SmFillView::paintResource(QPainter& painter, const SmResource& resource, const QRect& row) const {
    const ResourceUse& use = resource.use;
    const double middle = row.center().y();
    const int labelWidth = inLines(this, 4.4);
    const int amountWidth = width() > inLines(this, 24) ? inLines(this, 5.4) : 0;
    painter.setFont(scaledFont(font(), 0.88, resource.stopsNext));
    painter.setPen(resource.stopsNext ? palette().color(QPalette::Text) : mutedText(palette()));
    paintLabel(painter, QPointF(row.left(), middle), Qt::AlignLeft,
               use.limiter == Limiter::Warps ? tr("Warps") : qs(use.label));
    painter.setFont(scaledFont(font(), 0.82));
    if (amountWidth > 0 && resource.lanes > 1 && row.height() > inLines(this, 2.7)) {
        paintLabel(painter, QPointF(row.left(), middle + inLines(this, 0.9)), Qt::AlignLeft,
                   tr("in %1 partitions").arg(resource.lanes));
    }
    if (amountWidth > 0) {
        paintLabel(painter, QPointF(row.left() + labelWidth + amountWidth - 6, middle), Qt::AlignRight, heldText(use));
    }
    const int inset = rowWeight(resource) > 1 ? 2 : row.height() * 3 / 10;
    QRect bar = row.adjusted(labelWidth + amountWidth, inset, 0, -inset);
    bar.setWidth(bar.width() * 7 / 8);
    paintLanes(painter, palette(), resource, bar, row.right(), m_blocksOfGrid.value_or(Occupancy::unlimited));
}

void SmFillView::paintKey(QPainter& painter) const {
    const double middle = inLines(this, keyRowLines) / 2.0;
    painter.setFont(scaledFont(font(), 1, true));
    painter.setPen(palette().color(QPalette::Text));
    const double titleEnd = edgePixels + paintLabel(painter, {edgePixels, middle}, Qt::AlignLeft,
                                                    m_blocksOfGrid ? tr("Room on one SM") : tr("Blocks on one SM"));
    painter.setFont(scaledFont(font(), 0.82));
    const int side = inLines(this, 0.65);
    int right = width() - edgePixels;
    const auto name = [&](const QString& text) {
        const int left = right - qCeil(laidOut(text, painter.font()).size().width()) - side - 4;
        if (left < titleEnd + side) {
            return QRect();
        }
        painter.setPen(mutedText(palette()));
        paintLabel(painter, QPointF(right, middle), Qt::AlignRight, text);
        right = left - side;
        return QRect(left, qRound(middle) - (side / 2), side, side);
    };
    if (const QRect sample = name(tr("does not fit")); sample.isValid()) {
        paintNextPiece(painter, sample, false, palette());
    }
    if (const QRect sample = name(tr("next block")); sample.isValid()) {
        paintNextPiece(painter, sample, true, palette());
    }
    paintHatching(painter, name(tr("unusable")), palette());
    painter.fillRect(name(width() > inLines(this, 38) ? tr("lost to rounding") : tr("rounding")),
                     blend(limiterColor(Limiter::Registers), palette().color(QPalette::Base), 0.6));
}

bool SmFillView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    QString text = accessibleDescription();
    const std::vector<QRect> places = rows();
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (places[i].contains(help->pos())) {
            text = useText(m_resources[i].use);
            if (m_resources[i].lanes > 1) {
                text += tr(".\nEach lane is a partition. A warp's registers all come from one.");
            }
        }
    }
    QToolTip::showText(help->globalPos(), text, this);
    return true;
}

} // namespace warpfit::ui
