#include "ui/charts/occupancy_chart.hpp"

#include "ui/charts/curve_chart.hpp"
#include "ui/charts/map_chart.hpp"
#include "ui/state/open_kernel.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/kernel/triton_terms.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <QEvent>

#include <algorithm>
#include <bit>

namespace warpfit::ui {
namespace {

void addTimeLegend(std::vector<LegendEntry>& entries, const std::vector<const OccupancyChart*>& charts,
                   const QPalette& palette) {
    std::vector<LegendEntry> marks;
    for (const OccupancyChart* chart : charts) {
        for (LegendEntry& entry : chart->timeLegend(palette)) {
            if (std::ranges::count(marks, entry) == 0) {
                marks.push_back(std::move(entry));
            }
        }
    }
    if (!marks.empty()) {
        std::ranges::stable_sort(marks, {}, &LegendEntry::mark);
        entries.push_back({.text = OccupancyChart::tr("Measured time"), .startsRow = true});
        entries.insert(entries.end(), marks.begin(), marks.end());
    }
}

} // namespace

OccupancyChart* OccupancyChart::create(ChartKind kind, Workbench& workbench) {
    if (kind == ChartKind::Map) {
        return new MapChart(workbench);
    }
    return new CurveChart(kind, workbench);
}

OccupancyChart::OccupancyChart(ChartKind kind, Workbench& workbench, const QString& objectName)
    : PlotView(objectName), m_kind(kind), m_workbench(workbench) {
    // Their marks reach out of the plot, which is all that a slider has painted again.
    for (const auto signal : {&Workbench::pinnedChanged, &Workbench::kernelChanged, &Workbench::tuningChanged}) {
        connect(&workbench, signal, this, [this] { redraw(); });
    }
}

PlotView* OccupancyChart::twin() const {
    OccupancyChart* chart = create(m_kind, m_workbench);
    chart->m_options = m_options;
    chart->takeState();
    return chart;
}

std::vector<LegendEntry> OccupancyChart::legendOf(const std::vector<const OccupancyChart*>& charts,
                                                  const QPalette& palette) {
    constexpr std::size_t longestNameBytes = 160;
    const Workbench& workbench = charts.front()->m_workbench;
    LimiterSet limiters;
    bool hasTie = false;
    bool hasCurve = false;
    for (const OccupancyChart* chart : charts) {
        if (chart->isModelled()) {
            limiters.add(chart->shownLimiters());
            hasTie |= chart->showsTie();
            hasCurve |= chart->m_kind != ChartKind::Map;
        }
    }
    std::vector<LegendEntry> entries;
    if (limiters != LimiterSet()) {
        entries.push_back({tr("Limited by")});
    }
    for (const Limiter limiter : limiters.list()) {
        entries.push_back({qs(limiterName(limiter)), limiterColor(limiter)});
    }
    if (hasTie) {
        entries.push_back({tr("several limits at once"), tieColor(palette)});
    }
    addTimeLegend(entries, charts, palette);
    const std::size_t firstLine = entries.size();
    if (hasCurve && workbench.launch().tensorColumns == Launch::unknownColumns) {
        entries.push_back(
            {tr("with the fewest tensor columns"), {}, QPen(limiterColor(Limiter::TensorMemory), 2, Qt::DashLine)});
    }
    if (hasCurve && !workbench.pinned().empty()) {
        entries.push_back({tr("this launch"), {}, QPen(palette.color(QPalette::Text), 2)});
    }
    int index = 0;
    for (const Scenario& scenario : workbench.pinned()) {
        const QString name = tr("%1 → %2").arg(qs(singleLine(shortened(scenario.name, longestNameBytes))),
                                               qs(headline(analyze(scenario.device, scenario.launch))));
        const QPen pen = scenarioPen(index++, palette);
        entries.push_back(hasCurve ? LegendEntry{name, {}, pen}
                                   : LegendEntry{.text = name, .area = pen.color(), .isDot = true});
    }
    if (firstLine < entries.size()) {
        // Then the legend's height does not follow the limiters.
        entries[firstLine].startsRow = true;
    }
    return entries;
}

QString OccupancyChart::placeholder() const {
    const auto& limits = m_workbench.analysis().limits;
    if (!limits) {
        return tr("Not modelled for this device.\nChoose another in the tree.");
    }
    return m_kind == ChartKind::TensorColumns && limits->tensorColumnsPerSm == 0
               ? tr("This device has no tensor memory.")
               : QString();
}

QString OccupancyChart::readoutAt(QPointF value) const {
    return readoutFor(launchAt(m_workbench.launch(), value));
}

std::optional<QPointF> OccupancyChart::pointNear(QPointF value) const {
    return pointOf(launchAt(m_workbench.launch(), value));
}

bool OccupancyChart::event(QEvent* event) {
    if (event->type() == QEvent::Show) {
        takeState();
    }
    return PlotView::event(event);
}

bool OccupancyChart::takeState() {
    const auto& limits = m_workbench.analysis().limits;
    m_showsWarpCounts = (m_kind == ChartKind::Threads || m_kind == ChartKind::Map) && isTritonOnBench(m_workbench);
    return limits && isModelled() && rebuild(*limits);
}

void OccupancyChart::refresh(const ChartOptions& options) {
    m_options = options;
    if (!isVisible()) {
        return;
    }
    const bool hasNewData = takeState();
    replot();
    if (!isModelled()) {
        return;
    }
    const QRegion points = m_pointRegion + pointRegion(pointLabelBox());
    redraw(hasNewData ? points + plotArea().toRect().adjusted(-1, -1, 2, 2) : points);
}

QString OccupancyChart::outcomeText() const {
    const Occupancy result = m_workbench.analysis().occupancy.value_or(Occupancy());
    const QString outcome = m_options.curvesShowWarps && m_kind != ChartKind::Map
                                ? qs(formatCount(result.warpsPerSm(), "warp"))
                                : qs(percentText(result));
    const auto& reach = m_workbench.analysis().reach;
    return reach && reach->isLimitedByGrid ? tr("room for %1").arg(outcome) : outcome;
}

QString OccupancyChart::wholePointLabel() const {
    return tr("%1: %2 (%3)")
        .arg(inputsText(m_workbench.launch()), outcomeText(),
             qs(formatCount(m_workbench.analysis().occupancy.value_or(Occupancy()).blocksPerSm, "block")));
}

QString OccupancyChart::pointLabel() const {
    return standsAlone() && plotArea().width() > inLines(this, 36) ? wholePointLabel() : outcomeText();
}

QRectF OccupancyChart::pointLabelBox() const {
    const QSizeF size = laidOut(pointLabel(), scaledFont(font(), 0.88, true)).size() + QSizeF(8, 2);
    return placeForLabel(pointOf(m_workbench.launch()), size.toSize(), placesOfMarks());
}

QRegion OccupancyChart::pointRegion(const QRectF& label) const {
    constexpr int reach = 8;
    const QPointF value = pointOf(m_workbench.launch());
    if (!shows(value)) {
        return m_pointRegion;
    }
    const QPoint at = positionOf(value.x(), value.y()).toPoint();
    const QPoint foot(at.x() + reach, std::max(at.y() + reach, qRound(plotArea().bottom()) - 1));
    const QRect box = label.toAlignedRect().adjusted(-1, -1, 1, 1);
    return QRegion(QRect(QPoint(at.x() - reach, std::min(at.y() - reach, box.top())), foot)) + box;
}

void OccupancyChart::paintCurrentPoint(QPainter& painter) const {
    const QPointF value = pointOf(m_workbench.launch());
    const QColor color = palette().color(QPalette::Text);
    if (!shows(value)) {
        return;
    }
    const QRectF box = pointLabelBox();
    m_pointRegion = pointRegion(box);
    if (m_kind != ChartKind::Map) {
        // It leads to the label too, which a line may have pushed away.
        const QPoint at = positionOf(value.x(), value.y()).toPoint();
        painter.setPen(QPen(color, 1, Qt::DotLine));
        painter.drawLine(at.x(), std::min(at.y(), qRound(box.center().y())), at.x(), qRound(plotArea().bottom()) - 2);
    }
    paintDot(painter, value, color, 5.5);
    // Anywhere on the map it would cover cells, so a picture has it in the legend.
    if (m_kind != ChartKind::Map || !isInFigure()) {
        paintRounded(painter, box, color, 3);
        painter.setFont(scaledFont(font(), 0.88, true));
        painter.setPen(palette().color(QPalette::Base));
        paintLabel(painter, box.center(), Qt::AlignHCenter, pointLabel());
    }
}

QString OccupancyChart::resultText(const Launch& launch) const {
    const auto& limits = m_workbench.analysis().limits;
    const Occupancy result = limits ? evaluate(*limits, launch) : Occupancy();
    if (result.blocksPerSm == 0) {
        return tr("Cannot run: %1").arg(qs(limiterNames(result.limiters())));
    }
    return tr("%1 · %2\nLimited by %3")
        .arg(qs(percentText(result)), qs(describeResidency(result)), qs(limiterNames(result.limiters())));
}

Scale OccupancyChart::warpCountScale() {
    Scale scale{.whole = {0, largestWarpsExponent + 1},
                .title = QStringLiteral("num_warps"),
                .narrowest = 2,
                .kind = Scale::Kind::Names};
    for (int exponent = 0; exponent <= largestWarpsExponent; ++exponent) {
        scale.names << QString::number(1 << exponent);
    }
    return scale;
}

int OccupancyChart::warpCountColumn(const Launch& launch) {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(warpsOf(launch)))) - 1;
}

Launch OccupancyChart::withWarpCountAt(const Launch& launch, double x) {
    return withTritonWarps(launch, 1 << std::clamp(qFloor(x), 0, largestWarpsExponent));
}

void OccupancyChart::fillByLimiters(QPainter& painter, const QRectF& area, LimiterSet limiters) {
    const std::vector<Limiter> tied = limiters.list();
    QRectF stripe = area;
    for (const Limiter limiter : tied) {
        painter.fillRect(stripe, limiterColor(limiter));
        stripe.setTop(stripe.top() + (area.height() / static_cast<double>(tied.size())));
    }
}

void OccupancyChart::dragTo(QPointF value) {
    m_workbench.continueGesture(launchAt(m_workbench.gestureStart(), value));
}

bool OccupancyChart::step(QPoint direction) {
    m_workbench.setLaunch(nudged(direction));
    return true;
}

} // namespace warpfit::ui
