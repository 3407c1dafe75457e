#include "ui/pages/kernels/kernel_histogram.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/support/numbers.hpp"

#include <QAction>
#include <QKeyEvent>

#include <numeric>

namespace warpfit::ui {
namespace {

QString binLabel(int bin) {
    return bin == 0 ? QObject::tr("cannot launch")
                    : QObject::tr("up to %1").arg(qs(formatPercent(bin / (occupancyBins - 1.0))));
}

int binAt(QPointF value) {
    return std::clamp(qRound(value.x()), 0, occupancyBins - 1);
}

} // namespace

KernelHistogram::KernelHistogram() : PlotView(QStringLiteral("histogramChart")) {
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

QSize KernelHistogram::sizeHint() const {
    return {0, inLines(this, 7)};
}

PlotView* KernelHistogram::twin() const {
    auto* chart = new KernelHistogram;
    chart->m_counts = m_counts;
    chart->m_chosen = m_chosen;
    chart->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    chart->setMinimumSize(inLines(this, 22), inLines(this, 11));
    return chart;
}

void KernelHistogram::setCounts(const FilteredKernels& filtered) {
    m_counts = filtered.histogram;
    replot();
}

int KernelHistogram::count(int bin) const {
    return std::reduce(m_counts.at(bin).begin(), m_counts.at(bin).end());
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
    redraw();
    emit choiceChanged();
}

QString KernelHistogram::readoutAt(QPointF value) const {
    return describeBin(binAt(value));
}

void KernelHistogram::click(QPointF value) {
    choose(m_chosen == binAt(value) ? std::nullopt : std::optional(binAt(value)));
}

bool KernelHistogram::step(QPoint direction) {
    if (direction.x() != 0) {
        const int from = m_chosen.value_or(direction.x() < 0 ? occupancyBins : -1);
        choose(std::clamp(from + direction.x(), 0, occupancyBins - 1));
    }
    return direction.x() != 0;
}

void KernelHistogram::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape && m_chosen && !fillAction()->isChecked()) {
        choose(std::nullopt);
    } else {
        PlotView::keyPressEvent(event);
    }
}

Plot KernelHistogram::plot() const {
    const bool hasRoomForWords = width() > inLines(this, 6.2 * occupancyBins);
    Plot plot{.x = {.whole = {-0.5, occupancyBins - 0.5}, .kind = Scale::Kind::Names},
              .y = {.narrowest = 1, .kind = Scale::Kind::Lengths},
              .direction = Qt::Vertical,
              .hasGrid = false,
              .marginLines = {0.4, 2.9, 0.4, 1.5}};
    if (!hasRoomForWords) {
        plot.x.title = tr("Occupancy in %, up to");
    }
    for (int bin = 0; bin < occupancyBins; ++bin) {
        plot.x.names << (hasRoomForWords ? binLabel(bin) : QString::number(100.0 * bin / (occupancyBins - 1)));
        plot.y.whole.most = std::max<double>(plot.y.whole.most, count(bin));
    }
    if (!hasRoomForWords) {
        plot.x.names.front() = tr("fails");
    }
    for (const Limiter limiter : allLimiters) {
        BarPart part{limiterColor(limiter)};
        for (const auto& byLimiter : m_counts) {
            part.lengths << byLimiter.at(static_cast<std::size_t>(limiter));
        }
        if (std::ranges::max(part.lengths) > 0) {
            plot.bars.push_back(part);
            plot.legend.push_back({qs(limiterName(limiter)), part.color});
        }
    }
    if (!plot.legend.empty()) {
        plot.legend.insert(plot.legend.begin(), {tr("Limited by")});
    }
    return plot;
}

void KernelHistogram::paintAreas(QPainter& painter) const {
    if (m_chosen) {
        const QRect slot = areaBetween({*m_chosen - 0.5, shownY().least}, {*m_chosen + 0.5, shownY().most});
        painter.fillRect(slot.adjusted(0, -inLines(this, 1.2), 0, inLines(this, 1.35)),
                         blend(palette().color(QPalette::Base), accentColor(palette()), 0.2));
    }
}

void KernelHistogram::paintMarks(QPainter& painter) const {
    painter.setFont(scaledFont(font(), 0.9));
    for (int bin = 0; bin < occupancyBins; ++bin) {
        const QPointF top = positionOf(bin, std::min<double>(count(bin), shownY().most));
        painter.setPen(count(bin) > 0 ? palette().color(QPalette::Text) : mutedText(palette()));
        paintLabel(painter, top - QPointF(0, inLines(this, 0.6)), Qt::AlignHCenter,
                   (count(bin) > shownY().most ? QStringLiteral("↑ ") : QString()) + qs(formatCount(count(bin))));
    }
}

} // namespace warpfit::ui
