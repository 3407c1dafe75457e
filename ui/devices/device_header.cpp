#include "ui/devices/device_header.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/support/text.hpp"

namespace warpfit::ui {

DeviceHeader::DeviceHeader(const Workbench& workbench, QWidget* parent) : QWidget(parent), m_workbench(workbench) {
    setObjectName("deviceHeader");
    setFixedHeight(inLines(this, 2));
    connect(&workbench, &Workbench::deviceChanged, this, &DeviceHeader::refresh);
    refresh();
}

void DeviceHeader::showInstead(const QString& subject) {
    m_subject = subject;
    refresh();
}

void DeviceHeader::refresh() {
    const Device& device = m_workbench.device();
    const QString details = qs(oneLineText(device) + '\n' + device.text("figures_source").value_or("")).trimmed();
    setAccessibleName(m_subject.isEmpty() ? qs(oneLineText(device)) : m_subject);
    setToolTip(plainToolTip(m_subject.isEmpty() ? details : m_subject));
    update();
}

QString DeviceHeader::badgeText() const {
    switch (m_workbench.device().source()) {
    case DeviceSource::Live: return qs(capitalized(sourceLabel(m_workbench.device())));
    case DeviceSource::Catalog: return tr("Catalog, not live");
    case DeviceSource::Architecture: return tr("Architecture, not live");
    case DeviceSource::File: break;
    }
    return tr("From a file, not live");
}

void DeviceHeader::paintEvent(QPaintEvent* /*event*/) {
    const Device& device = m_workbench.device();
    QPainter painter(this);
    const int gap = inLines(this, 0.8);
    if (!m_subject.isEmpty()) {
        painter.setFont(scaledFont(font(), 1.4, true));
        paintLabel(painter, {2, height() / 2.0}, Qt::AlignLeft, m_subject, width() - 4);
        return;
    }

    const QString badge = badgeText();
    QRect pill(0, 0, fontMetrics().horizontalAdvance(badge) + gap + 2, inLines(this, 1.3));
    pill.moveCenter(rect().center());

    painter.setFont(scaledFont(font(), 1.4, true));
    const QFontMetrics large = painter.fontMetrics();
    const int baseline = (height() + large.ascent() - large.descent()) / 2;
    const QString name =
        large.elidedText(qs(singleLine(device.name())), Qt::ElideRight, width() - pill.width() - gap - 4);
    painter.setPen(palette().color(QPalette::WindowText));
    painter.drawText(2, baseline, name);

    pill.moveLeft(large.horizontalAdvance(name) + gap);
    const bool live = device.source() == DeviceSource::Live;
    paintRounded(painter, pill,
                 live ? QColor(0x1B7F3B) : blend(palette().color(QPalette::Window), mutedText(palette()), 0.2),
                 pill.height() / 2.0);
    painter.setFont(font());
    painter.setPen(live ? QColor(Qt::white) : palette().color(QPalette::WindowText));
    painter.drawText(pill, Qt::AlignCenter, badge);

    const int left = pill.right() + gap;
    painter.setPen(mutedText(palette()));
    paintLabel(painter, QPointF(left, pill.center().y() + 1), Qt::AlignLeft, qs(keyFigures(device)), width() - left);
}

} // namespace warpfit::ui
