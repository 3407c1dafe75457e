#include "ui/pages/host/wiring_picture.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/report/host_report.hpp"

#include <QKeyEvent>

namespace warpfit::ui {
namespace {

QColor nvLinkColor() {
    return seriesColor(4);
}

QColor plainPartColor() {
    return seriesColor(7);
}

} // namespace

WiringPicture::WiringPicture() {
    setObjectName("wiring");
    setAccessibleName(tr("Wiring of the host"));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
}

void WiringPicture::setHealth(HealthPointer health) {
    m_health = std::move(health);
    m_selection.clear();
    m_pointedGpu = -1;
    setAccessibleDescription(qs(wiringInWords(m_health->host)).join(u'\n'));
    updateGeometry();
    arrange();
}

void WiringPicture::setSelection(std::vector<int> gpus) {
    if (gpus != m_selection) {
        m_selection = std::move(gpus);
        update();
        emit selectionChanged();
    }
}

int WiringPicture::heightForWidth(int width) const {
    if (!m_health || width < 1) {
        return 0;
    }
    const QSizeF size = layOutWiring(*m_health, width, inLines(this, 1)).size;
    return qCeil(size.height() * width / size.width());
}

void WiringPicture::arrange() {
    m_parts = m_health ? layOutWiring(*m_health, width(), inLines(this, 1)) : WiringLayout();
    update();
}

QPoint WiringPicture::placeOfGpu(int gpu) const {
    const auto found = std::ranges::find(m_parts.boxes, gpu, &WiringBox::gpu);
    return found != m_parts.boxes.end() ? (found->box.center() * scale()).toPoint() : QPoint();
}

const WiringBox* WiringPicture::boxAt(QPointF position) const {
    const auto found = std::ranges::find_if(
        m_parts.boxes, [&](const WiringBox& part) { return part.box.contains(position / scale()); });
    return found != m_parts.boxes.end() ? &*found : nullptr;
}

void WiringPicture::toggle(int gpu) {
    std::vector<int> gpus = m_selection;
    if (std::erase(gpus, gpu) == 0) {
        // The first stays, so that its paths to the others can be gone through.
        gpus.resize(std::min<std::size_t>(gpus.size(), 1));
        gpus.push_back(gpu);
    }
    m_pointedGpu = gpu;
    setSelection(gpus);
}

void WiringPicture::mouseMoveEvent(QMouseEvent* event) {
    const WiringBox* part = boxAt(event->position());
    setCursor(part != nullptr && part->gpu >= 0 ? Qt::PointingHandCursor : Qt::ArrowCursor);
    setToolTip(part != nullptr ? plainToolTip(part->toolTip) : QString());
}

void WiringPicture::mousePressEvent(QMouseEvent* event) {
    m_selectionBeforePress = m_selection;
    if (const WiringBox* part = boxAt(event->position()); part != nullptr && part->gpu >= 0) {
        toggle(part->gpu);
    } else {
        setSelection({});
    }
}

void WiringPicture::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const WiringBox* part = boxAt(event->position()); part != nullptr && part->gpu >= 0) {
        setSelection(m_selectionBeforePress);
        emit gpuActivated(part->gpu);
    }
}

void WiringPicture::keyPressEvent(QKeyEvent* event) {
    std::vector<int> gpus;
    for (const WiringBox& part : m_parts.boxes) {
        if (part.gpu >= 0) {
            gpus.push_back(part.gpu);
        }
    }
    const auto place = std::ranges::find(gpus, m_pointedGpu) - gpus.begin();
    const auto count = std::ssize(gpus);
    const int key = event->key();
    if (count > 0 && (key == Qt::Key_Right || key == Qt::Key_Left)) {
        m_pointedGpu = gpus[place == count ? 0 : (place + (key == Qt::Key_Right ? 1 : count - 1)) % count];
        update();
    } else if (place < count && key == Qt::Key_Space) {
        toggle(m_pointedGpu);
    } else if (place < count && (key == Qt::Key_Return || key == Qt::Key_Enter)) {
        emit gpuActivated(m_pointedGpu);
    } else {
        event->ignore();
    }
}

QPen WiringPicture::penOf(const WiringLine& line) const {
    const bool isNvLink = line.kind == WiringLine::Kind::NvLink || line.kind == WiringLine::Kind::ToNvSwitch;
    QPen pen(isNvLink ? nvLinkColor() : plainPartColor(), isNvLink && line.nvLinks != 1 ? 3 : 1.5, Qt::SolidLine,
             Qt::FlatCap);
    const GpuLink* link =
        m_selection.size() == 2 ? m_health->host.wiring.between(m_selection[0], m_selection[1]) : nullptr;
    const bool isOnPath = link != nullptr && line.isOnPath(m_selection[0], m_selection[1], *link);
    if (isOnPath) {
        pen.setColor(palette().color(QPalette::Text));
        pen.setWidthF(4.5);
    } else if (line.kind == WiringLine::Kind::NvLink && !m_selection.empty() &&
               (m_selection.size() == 2 || std::ranges::count(line.gpus, m_selection[0]) == 0)) {
        pen.setColor(tint(palette(), pen.color()));
    }
    if (line.hasProblem) {
        pen.setColor(errorColor(palette()));
        pen.setWidthF(std::max(pen.widthF(), 3.0));
        pen.setDashPattern({1.2, 0.6});
    }
    return pen;
}

void WiringPicture::paintLineLabel(QPainter& painter, const WiringLine& line) const {
    painter.setFont(scaledFont(font(), 0.85, line.hasProblem));
    const bool isOnLine = line.kind == WiringLine::Kind::NvLink || line.labelPlace == line.path.currentPosition();
    if (isOnLine) {
        QRectF plate(0, 0, painter.fontMetrics().horizontalAdvance(line.label) + 6, painter.fontMetrics().height());
        plate.moveCenter(line.labelPlace);
        paintRounded(painter, plate, palette().color(QPalette::Base));
    }
    painter.setPen(line.hasProblem ? errorColor(palette()) : mutedText(palette()));
    paintLabel(painter, line.labelPlace + QPointF(isOnLine ? 0 : 4, 0), isOnLine ? Qt::AlignHCenter : Qt::AlignLeft,
               line.label);
}

void WiringPicture::paintBox(QPainter& painter, const WiringBox& part) const {
    using enum WiringBox::Kind;
    const QColor color = part.kind == NvSwitch ? nvLinkColor() : plainPartColor();
    const bool isFaint = part.kind == Nic || part.kind == Unknown;
    paintRounded(painter, part.box,
                 isFaint ? blend(palette().color(QPalette::Base), color, 0.13) : tint(palette(), color),
                 part.kind == Nic ? part.box.height() / 2 : 4);
    painter.setFont(scaledFont(font(), part.kind == Nic || part.kind == Switch ? 0.85 : 1));
    painter.setPen(palette().color(QPalette::Text));
    paintLabel(painter, part.box.center(), Qt::AlignHCenter, part.text, part.box.width() - 4);
}

void WiringPicture::paintGpu(QPainter& painter, const WiringBox& part) const {
    const double line = inLines(this, 1);
    const QColor color = part.hasProblem ? errorColor(palette()) : seriesColor(0);
    paintRounded(painter, part.box, blend(palette().color(QPalette::Base), color, 0.18), 5);
    const bool isSelected = std::ranges::count(m_selection, part.gpu) > 0;
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(isSelected ? palette().color(QPalette::Text) : color, isSelected || part.hasProblem ? 2 : 1,
                        hasFocus() && part.gpu == m_pointedGpu && !isSelected ? Qt::DashLine : Qt::SolidLine));
    painter.drawRoundedRect(part.box, 5, 5);
    const double room = part.box.width() - 4;
    const QPointF top(part.box.center().x(), part.box.top());
    painter.setFont(scaledFont(font(), 1, true));
    painter.setPen(palette().color(QPalette::Text));
    paintLabel(painter, top + QPointF(0, (part.detail.isEmpty() ? 1.35 : 0.85) * line), Qt::AlignHCenter, part.text,
               room);
    painter.setFont(scaledFont(font(), 0.85, part.hasProblem));
    painter.setPen(part.hasProblem ? color : mutedText(palette()));
    QString detail = part.hasProblem ? QStringLiteral("▲ ") + part.detail : part.detail;
    if (painter.fontMetrics().horizontalAdvance(detail) > room) {
        // A model's first word tells enough, and a problem is spelled out above the picture.
        detail = detail.section(u' ', 0, detail.startsWith(u"RTX") ? 1 : 0);
    }
    paintLabel(painter, top + QPointF(0, 1.9 * line), Qt::AlignHCenter, detail, room);
    const double pitch = (room - 2) / static_cast<double>(std::max<qsizetype>(part.slices.size(), 1));
    QRectF cell(part.box.left() + 4, part.box.bottom() - (1.4 * line), pitch - 2, 1.15 * line);
    painter.setFont(scaledFont(font(), 0.8));
    for (const QString& slice : part.slices) {
        paintRounded(painter, cell, blend(palette().color(QPalette::Base), color, 0.4), 2);
        painter.setPen(palette().color(QPalette::Text));
        for (const QString& text : {slice, slice.section(u'.', 0, 0)}) {
            if (painter.fontMetrics().horizontalAdvance(text) < cell.width()) {
                paintLabel(painter, cell.center(), Qt::AlignHCenter, text);
                break;
            }
        }
        cell.translate(pitch, 0);
    }
}

void WiringPicture::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintCard(painter, *this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(scale(), scale());
    for (const WiringLine& line : m_parts.lines) {
        painter.strokePath(line.path, penOf(line));
    }
    for (const WiringBox& part : m_parts.boxes) {
        if (part.kind == WiringBox::Kind::Gpu) {
            paintGpu(painter, part);
        } else {
            paintBox(painter, part);
        }
    }
    for (const WiringLine& line : m_parts.lines) {
        if (!line.label.isEmpty()) {
            paintLineLabel(painter, line);
        }
    }
}

} // namespace warpfit::ui
