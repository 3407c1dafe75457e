#include "ui/charts/chart_legend.hpp"

#include "ui/charts/occupancy_chart.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/support/text.hpp"

namespace warpfit::ui {

ChartLegend::ChartLegend(QWidget* parent) : QWidget(parent) {
    setObjectName("chartLegend");
}

void ChartLegend::describe(const std::vector<OccupancyChart*>& charts, const Workbench& workbench) {
    LimiterSet limiters;
    bool hasTie = false;
    for (const OccupancyChart* chart : charts) {
        if (!chart->isHidden() && workbench.analysis().limits) {
            limiters.add(chart->shownLimiters());
            hasTie |= chart->showsTie();
        }
    }
    std::vector<Entry> entries;
    if (limiters != LimiterSet()) {
        entries.push_back({tr("Limited by")});
    }
    for (const Limiter limiter : limiters.list()) {
        entries.push_back({qs(limiterName(limiter)), limiterColor(limiter)});
    }
    if (hasTie) {
        entries.push_back({tr("several at once"), tieColor(palette())});
    }
    if (workbench.launch().tensorColumns == Launch::unknownColumns) {
        entries.push_back(
            {tr("with the fewest tensor columns"), {}, QPen(limiterColor(Limiter::TensorMemory), 2, Qt::DashLine)});
    }
    if (!workbench.pinned().empty()) {
        entries.push_back({tr("this launch"), {}, QPen(palette().color(QPalette::Text), 2)});
    }
    int index = 0;
    for (const Scenario& scenario : workbench.pinned()) {
        entries.push_back({qs(singleLine(scenario.name)), {}, scenarioPen(index++, palette())});
    }
    if (entries != m_entries) {
        m_entries = std::move(entries);
        arrange();
    }
}

int ChartLegend::sampleWidth(const Entry& entry) const {
    if (entry.area.isValid()) {
        return inLines(this, 1);
    }
    return entry.line == Qt::NoPen ? 0 : inLines(this, 2);
}

void ChartLegend::arrange() {
    QStringList texts;
    m_places.clear();
    QRect place(2, 0, 0, inLines(this, 1.3));
    for (const Entry& entry : m_entries) {
        texts << entry.text;
        place.setWidth(std::min(width() - 2, sampleWidth(entry) + qCeil(laidOut(entry.text, font()).size().width())));
        // The lines start a row of their own, so that the height does not follow the limiters.
        const bool startsLines = entry.line != Qt::NoPen && !m_places.empty() && (&entry - 1)->line == Qt::NoPen;
        if (startsLines || (place.right() > width() && place.left() > 2)) {
            place.moveTo(2, place.bottom() + 1);
        }
        m_places.push_back(place);
        place.moveLeft(place.right() + inLines(this, 0.9));
    }
    setFixedHeight(place.bottom() + 1);
    setAccessibleName(texts.join(QStringLiteral(", ")));
    update();
}

void ChartLegend::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    for (std::size_t i = 0; i < m_entries.size(); ++i) {
        const Entry& entry = m_entries[i];
        const QPoint left(m_places[i].left(), m_places[i].center().y() + 1);
        const int sample = sampleWidth(entry);
        if (entry.area.isValid()) {
            const int side = inLines(this, 0.7);
            painter.fillRect(left.x(), left.y() - (side / 2), side, side, entry.area);
        }
        painter.setPen(entry.line);
        painter.drawLine(left, left + QPoint(sample - 5, 0));
        painter.setPen(mutedText(palette()));
        paintLabel(painter, left + QPoint(sample, 0), Qt::AlignLeft, entry.text, m_places[i].width() - sample);
    }
}

} // namespace warpfit::ui
