#include "ui/pages/kernels/kernel_histogram.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/support/numbers.hpp"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

#include <numeric>

namespace warpfit::ui {
namespace {

QString binLabel(int bin) {
    return bin == 0 ? QObject::tr("cannot launch")
                    : QObject::tr("to %1").arg(qs(formatPercent(bin / (occupancyBins - 1.0))));
}

} // namespace

KernelHistogram::KernelHistogram(QWidget* parent) : QWidget(parent) {
    setObjectName("kernelHistogram");
    setAccessibleName(tr("Kernels by occupancy"));
    setFixedHeight(inLines(this, 5.6));
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::PointingHandCursor);
}

void KernelHistogram::setCounts(const FilteredKernels& filtered) {
    m_counts = filtered.histogram;
    update();
}

int KernelHistogram::count(int bin) const {
    return std::reduce(m_counts.at(bin).begin(), m_counts.at(bin).end());
}

QRect KernelHistogram::barSlot(int bin) const {
    return {bin * width() / occupancyBins, 0, width() / occupancyBins, height()};
}

int KernelHistogram::binAt(QPoint position) const {
    return std::clamp(position.x() * occupancyBins / width(), 0, occupancyBins - 1);
}

QString KernelHistogram::describeBin(int bin) const {
    QStringList lines{tr("%1: %2").arg(binLabel(bin), qs(formatCount(count(bin), "kernel")))};
    for (const Limiter limiter : allLimiters) {
        if (const int limited = m_counts.at(bin).at(static_cast<std::size_t>(limiter)); limited > 0) {
            lines << tr("%1 limited by %2").arg(qs(formatCount(limited)), qs(limiterName(limiter)));
        }
    }
    return lines.join(u'\n');
}

void KernelHistogram::choose(std::optional<int> bin) {
    m_chosen = bin;
    setAccessibleDescription(bin ? describeBin(*bin) : QString());
    update();
    emit choiceChanged();
}

bool KernelHistogram::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), plainToolTip(describeBin(binAt(help->pos()))), this);
    return true;
}

void KernelHistogram::mousePressEvent(QMouseEvent* event) {
    const int bin = binAt(event->position().toPoint());
    choose(m_chosen == bin ? std::nullopt : std::optional(bin));
}

void KernelHistogram::keyPressEvent(QKeyEvent* event) {
    switch (event->key()) {
    case Qt::Key_Left: choose(std::max(0, m_chosen.value_or(occupancyBins) - 1)); break;
    case Qt::Key_Right: choose(std::min(occupancyBins - 1, m_chosen.value_or(-1) + 1)); break;
    case Qt::Key_Escape: choose(std::nullopt); break;
    default: event->ignore();
    }
}

void KernelHistogram::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QColor base = palette().color(QPalette::Base);
    painter.fillRect(rect(), base);
    painter.setFont(scaledFont(font(), 0.9));
    const int textHeight = inLines(this, 1.25);
    int most = 1;
    for (int bin = 0; bin < occupancyBins; ++bin) {
        most = std::max(most, count(bin));
    }
    for (int bin = 0; bin < occupancyBins; ++bin) {
        const QRect slot = barSlot(bin);
        if (m_chosen == bin) {
            painter.fillRect(slot, blend(base, palette().color(QPalette::Active, QPalette::Highlight), 0.2));
        }
        const int inset = slot.width() / 6;
        const double fullHeight =
            count(bin) == 0 ? 0 : std::max(2.0, (height() - (2.0 * textHeight)) * count(bin) / most);
        double top = height() - textHeight;
        for (const Limiter limiter : allLimiters) {
            const double part =
                fullHeight * m_counts.at(bin).at(static_cast<std::size_t>(limiter)) / std::max(1, count(bin));
            top -= part;
            painter.fillRect(QRectF(slot.left() + inset, top, slot.width() - (2 * inset), part), limiterColor(limiter));
        }
        painter.setPen(count(bin) > 0 ? palette().color(QPalette::Text) : mutedText(palette()));
        painter.drawText(QRectF(slot.left(), top - textHeight, slot.width(), textHeight), Qt::AlignCenter,
                         qs(formatCount(count(bin))));
        painter.setPen(mutedText(palette()));
        painter.drawText(slot.adjusted(0, height() - textHeight, 0, 0), Qt::AlignCenter, binLabel(bin));
    }
    painter.setPen(hasFocus() ? palette().color(QPalette::Highlight) : hairline(palette()));
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
}

} // namespace warpfit::ui
