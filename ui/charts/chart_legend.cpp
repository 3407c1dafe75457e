#include "ui/charts/chart_legend.hpp"

#include "ui/common/qt_text.hpp"
#include "ui/common/theme.hpp"
#include "ui/common/widgets.hpp"
#include "warpfit/support/text.hpp"

#include <QPainter>

namespace warpfit::ui {
namespace {

constexpr double rowLines = 1.3;

} // namespace

ChartLegend::ChartLegend(QWidget* parent) : QWidget(parent) {
    setObjectName("chartLegend");
}

void ChartLegend::setEntries(LimiterSet limiters, const std::vector<Scenario>& pinned) {
    QStringList names;
    for (const Scenario& scenario : pinned) {
        names << qs(singleLine(scenario.name));
    }
    // Four scenarios to a row.
    setFixedHeight(inLines(this, rowLines) * (1 + static_cast<int>((names.size() + 3) / 4)));
    if (limiters != m_limiters || names != m_scenarioNames) {
        m_limiters = limiters;
        m_scenarioNames = names;
        setAccessibleName(tr("Limited by %1. %2").arg(qs(limiterNames(limiters)), names.join(QStringLiteral(", "))));
        update();
    }
}

void ChartLegend::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const int rowHeight = inLines(this, rowLines);
    const int gap = inLines(this, 0.9);
    QRect rest(2, 0, width() - 2, rowHeight);
    const auto write = [&](const QString& text, int widthAllowed) {
        const QString shown = fontMetrics().elidedText(text, Qt::ElideRight, widthAllowed);
        painter.setPen(mutedText(palette()));
        painter.drawText(rest, Qt::AlignVCenter, shown);
        rest.setLeft(rest.left() + fontMetrics().horizontalAdvance(shown) + gap);
    };
    if (m_limiters != LimiterSet()) {
        write(tr("Limited by"), width());
    }
    for (const Limiter limiter : m_limiters.list()) {
        const int side = inLines(this, 0.7);
        painter.fillRect(rest.left(), (rowHeight - side) / 2, side, side, limiterColor(limiter));
        rest.setLeft(rest.left() + side + 5);
        write(qs(limiterName(limiter)), rest.width());
    }
    const int sampleWidth = inLines(this, 1.6);
    const int entryWidth = width() / static_cast<int>(std::clamp<qsizetype>(m_scenarioNames.size(), 1, 4));
    for (int i = 0; i < m_scenarioNames.size(); ++i) {
        if (i % 4 == 0) {
            rest = QRect(2, rest.bottom() + 1, width() - 2, rowHeight);
        }
        painter.setPen(scenarioPen(i, palette()));
        painter.drawLine(rest.left(), rest.center().y() + 1, rest.left() + sampleWidth, rest.center().y() + 1);
        rest.setLeft(rest.left() + sampleWidth + 5);
        write(m_scenarioNames[i], entryWidth - sampleWidth - gap - 5);
    }
}

} // namespace warpfit::ui
