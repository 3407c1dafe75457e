#include "ui/pages/properties/gpu_overview.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"

#include <QKeyEvent>

namespace warpfit::ui {
namespace {

double textRowOf(const QPainter& painter) {
    return 1.5 * painter.fontMetrics().height();
}

std::vector<QRectF> cellsOf(const QPainter& painter, const DiagramPart& part) {
    return cellsIn(part.box.adjusted(6, textRowOf(painter), -6, -5), part.count);
}

void paintCentered(QPainter& painter, const QRectF& box, const QString& text) {
    paintLabel(painter, box.center(), Qt::AlignHCenter, text, box.width() - 4);
}

void paintSegments(QPainter& painter, const DiagramPart& part, const QColor& fill) {
    constexpr int mostSegments = 8;
    const int count = std::clamp(part.count, 1, mostSegments);
    QRectF segment = part.box;
    segment.setWidth(((segment.width() + 2) / count) - 2);
    for (int drawn = 0; drawn < count; ++drawn) {
        paintRounded(painter, segment, fill);
        segment.moveLeft(segment.right() + 2);
    }
    // Keeps the gaps from running through the words.
    QRectF plate(0, 0, std::min<double>(painter.fontMetrics().horizontalAdvance(part.text) + 8, part.box.width() - 8),
                 painter.fontMetrics().height());
    plate.moveCenter(part.box.center());
    painter.fillRect(plate, fill);
}

void paintBus(QPainter& painter, const DiagramPart& part) {
    constexpr int pitch = 6;
    const double textHalf = (painter.fontMetrics().horizontalAdvance(part.text) / 2.0) + 10;
    const QPoint center = part.box.center().toPoint();
    for (int offset = qRound(textHalf); offset < (part.box.width() / 2) - 12; offset += pitch) {
        for (const int x : {center.x() - offset, center.x() + offset}) {
            painter.fillRect(QRectF(x, part.box.top() - 4, 1, part.box.height() + 8), part.color);
        }
    }
}

void paintRate(QPainter& painter, const DiagramPart& part, const QColor& track) {
    const double line = painter.fontMetrics().height();
    const double middle = part.box.center().y();
    paintLabel(painter, {part.box.left(), middle}, Qt::AlignLeft, part.text);
    paintLabel(painter, {part.box.right(), middle}, Qt::AlignRight, part.figure);
    QRectF bar(part.box.left() + (5.6 * line), middle - 4, part.box.width() - (14.6 * line), 8);
    if (bar.width() > line) {
        paintRounded(painter, bar, track, 2);
        bar.setWidth(std::max(1.5, bar.width() * part.share));
        paintRounded(painter, bar, part.color, 2);
    }
}

} // namespace

GpuOverview::GpuOverview(QWidget* parent) : QWidget(parent) {
    setObjectName("gpuOverview");
    setAccessibleName(tr("Overview of the GPU"));
    setFocusPolicy(Qt::TabFocus);
    setMouseTracking(true);
    setMinimumHeight(inLines(this, 18));
}

void GpuOverview::setDevice(const Device& device, LinkState links) {
    m_links = std::move(links);
    m_device = device;
    arrange();
}

void GpuOverview::arrange() {
    m_pointed = nullptr;
    const int margin = inLines(this, 0.9);
    m_parts = diagramOf(m_device, m_links, rect().adjusted(margin, margin / 2, -margin, -margin), inLines(this, 1));
    QStringList texts;
    for (const DiagramPart& part : m_parts) {
        texts << (part.look == DiagramPart::Look::Lacks ? tr("no %1").arg(part.text)
                                                        : (part.text + u' ' + part.figure).trimmed());
    }
    setAccessibleDescription(texts.join(u'\n'));
    update();
}

void GpuOverview::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintCard(painter, *this);
    for (const DiagramPart& part : m_parts) {
        paintPart(painter, part);
    }
    paintZoom(painter);
    if (m_pointed != nullptr) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(accentColor(palette()), 1.5));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(m_pointed->box.adjusted(-2, -1, 2, 1), 5, 5);
    }
}

/// Leads from one SM of the GPU to the opened one.
void GpuOverview::paintZoom(QPainter& painter) const {
    const auto gpu = std::ranges::find(m_parts, "multiprocessors", &DiagramPart::key);
    const auto sm = std::ranges::find(m_parts, "max_warps_per_sm", &DiagramPart::key);
    if (gpu == m_parts.end() || sm == m_parts.end() || sm->box.left() < gpu->box.right()) {
        return;
    }
    painter.setFont(font());
    const std::vector<QRectF> cells = cellsOf(painter, *gpu);
    if (cells.empty()) {
        return;
    }
    const QRectF cell = std::ranges::max(cells, {}, &QRectF::right);
    QColor beam = gpu->color;
    beam.setAlphaF(0.14F);
    const double left = sm->box.left() - 3;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(beam);
    painter.drawPolygon(QPolygonF(
        {cell.topRight(), {left, sm->box.top()}, QPointF(left, height() - inLines(this, 0.9)), cell.bottomRight()}));
    // A ring, since an SM of another colour would read as a failed one.
    painter.setPen(QPen(gpu->color, 1));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(cell.adjusted(-1.5, -1.5, 1.5, 1.5), 3, 3);
}

void GpuOverview::paintPart(QPainter& painter, const DiagramPart& part) const {
    using enum DiagramPart::Look;
    const QColor base = palette().color(QPalette::Base);
    const QPointF left(part.box.left(), part.box.center().y());
    painter.setFont(scaledFont(font(), part.look >= Has ? 0.88 : 1, part.look == Heading));
    painter.setPen(part.look >= Lacks ? mutedText(palette()) : palette().color(QPalette::Text));
    switch (part.look) {
    case Heading: paintLabel(painter, left, Qt::AlignLeft, part.text); break;
    case Box:
        paintSegments(painter, part, tint(palette(), part.color));
        paintCentered(painter, part.box, part.text);
        break;
    case Cells:
        paintRounded(painter, part.box, blend(base, part.color, 0.12));
        paintCentered(painter, QRectF(part.box.topLeft(), QSizeF(part.box.width(), textRowOf(painter))), part.text);
        for (const QRectF& cell : cellsOf(painter, part)) {
            paintRounded(painter, cell, part.color, 2);
        }
        break;
    case Bus:
        paintBus(painter, part);
        paintCentered(painter, part.box, part.text);
        break;
    case Rate: paintRate(painter, part, blend(base, hairline(palette()), 0.6)); break;
    case Has:
    case Lacks:
        paintRounded(painter, part.box,
                     part.look == Has ? tint(palette(), part.color) : blend(base, hairline(palette()), 0.4), 9);
        paintCentered(painter, part.box, (part.look == Has ? tr("✓ %1") : tr("✕ %1")).arg(part.text));
        break;
    case Remark:
        painter.drawText(part.box, (part.key.empty() ? Qt::AlignCenter : Qt::AlignRight) | Qt::TextWordWrap, part.text);
        break;
    }
}

void GpuOverview::point(const DiagramPart* part) {
    if (std::exchange(m_pointed, part) != part) {
        setCursor(part != nullptr ? Qt::PointingHandCursor : Qt::ArrowCursor);
        setToolTip(part != nullptr ? plainToolTip(qs(propertyWithKey(part->key).meaning)) : QString());
        update();
    }
}

void GpuOverview::mouseMoveEvent(QMouseEvent* event) {
    const auto found = std::ranges::find_if(m_parts, [event](const DiagramPart& part) {
        return !part.key.empty() && part.box.contains(event->position());
    });
    point(found != m_parts.end() ? &*found : nullptr);
}

void GpuOverview::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
    if (m_pointed != nullptr && event->button() == Qt::LeftButton) {
        emit propertyChosen(m_pointed->key);
    }
}

void GpuOverview::keyPressEvent(QKeyEvent* event) {
    const bool goesOn = event->key() == Qt::Key_Right || event->key() == Qt::Key_Down;
    if (!goesOn && event->key() != Qt::Key_Left && event->key() != Qt::Key_Up) {
        event->ignore();
        return;
    }
    const auto count = std::ssize(m_parts);
    std::ptrdiff_t position = m_pointed != nullptr ? m_pointed - m_parts.data() : 0;
    for (std::ptrdiff_t tried = 0; tried < count; ++tried) {
        position = (position + (goesOn ? 1 : count - 1)) % count;
        if (const DiagramPart& part = m_parts[position]; !part.key.empty()) {
            point(&part);
            emit propertyChosen(part.key);
            return;
        }
    }
}

} // namespace warpfit::ui
