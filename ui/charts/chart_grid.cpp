#include "ui/charts/chart_grid.hpp"

#include "ui/state/replays.hpp"
#include "ui/widgets/layouts.hpp"

#include <QAction>

namespace warpfit::ui {
namespace {

constexpr int chartShare = 3;
constexpr int narrowChartShare = 2;

} // namespace

ChartGrid::ChartGrid(Workbench& workbench, QWidget* parent)
    : WorkbenchView(workbench, parent), m_legend(new LegendView(QStringLiteral("chartLegend"))),
      m_warpsAction(new QAction(tr("Curves in &Warps"), this)),
      m_limitersAction(new QAction(tr("Map by &Limiter"), this)),
      m_allChartsAction(new QAction(tr("Charts with&out Times Too"), this)), m_upperRow(inRow({})),
      m_lowerRow(inRow({})) {
    m_allChartsAction->setObjectName("allCharts");
    m_warpsAction->setObjectName("curvesInWarps");
    m_limitersAction->setObjectName("mapByLimiter");
    for (QAction* action : {m_warpsAction, m_limitersAction, m_allChartsAction}) {
        action->setCheckable(true);
        connect(action, &QAction::toggled, this, &ChartGrid::refresh);
    }
    using enum ChartKind;
    m_charts.resize(static_cast<std::size_t>(TensorColumns) + 1);
    for (const ChartKind kind : {Threads, Registers, TensorColumns}) {
        m_upperRow->addWidget(addChart(kind), kind == TensorColumns ? narrowChartShare : chartShare);
    }
    for (const ChartKind kind : {SharedMemory, Barriers, Map}) {
        m_lowerRow->addWidget(addChart(kind), kind == Barriers ? narrowChartShare : chartShare);
    }
    setLayout(inColumn({{m_upperRow, 1}, {m_lowerRow, 1}, m_legend}));
    for (const auto kind : {Threads, Registers, SharedMemory}) {
        chartOf(kind)->addAction(m_allChartsAction);
    }
    connect(&workbench, &Workbench::gestureEnded, this, &ChartGrid::refreshIfVisible);
}

OccupancyChart* ChartGrid::addChart(ChartKind kind) {
    OccupancyChart* chart = OccupancyChart::create(kind, workbench());
    m_charts.at(static_cast<std::size_t>(kind)) = chart;
    chart->addAction(tr("Export &Data as CSV…"), this, [this, chart] { emit dataExportRequested(*chart); });
    chart->addAction(QString())->setSeparator(true);
    chart->addAction(kind == ChartKind::Map ? m_limitersAction : m_warpsAction);
    return chart;
}

std::vector<const OccupancyChart*> ChartGrid::shownCharts() const {
    std::vector<const OccupancyChart*> shown;
    std::ranges::copy_if(m_charts, std::back_inserter(shown), std::not_fn(&QWidget::isHidden));
    return shown;
}

void ChartGrid::chooseCharts() {
    const Launch& launch = workbench().launch();
    const auto& limits = workbench().analysis().limits;
    const PlacedReplayPointer placed = workbench().replays().shown();
    const auto hasTimes = [&](Axis axis) { return placed && !placed->pointsAlong(axis, launch).empty(); };
    const bool hasAnyTimes = hasTimes(Axis::Threads) || hasTimes(Axis::Registers) || hasTimes(Axis::SharedMemory);
    m_allChartsAction->setEnabled(hasAnyTimes);
    const bool isOneRow = hasAnyTimes && !m_allChartsAction->isChecked();
    OccupancyChart* shared = chartOf(ChartKind::SharedMemory);
    if (std::exchange(m_isOneRow, isOneRow) != isOneRow) {
        (isOneRow ? m_lowerRow : m_upperRow)->removeWidget(shared);
        (isOneRow ? m_upperRow : m_lowerRow)->insertWidget(isOneRow ? 2 : 0, shared, chartShare);
        qobject_cast<QBoxLayout*>(layout())->setStretchFactor(m_lowerRow, isOneRow ? 0 : 1);
        emit showsOnlyTimesChanged(isOneRow);
    }
    shared->setVisible(!isOneRow || hasTimes(Axis::SharedMemory));
    chartOf(ChartKind::Map)->setVisible(!isOneRow);
    // One barrier never limits more than the block limit does.
    chartOf(ChartKind::Barriers)->setVisible(!isOneRow && limits && limits->barriersPerSm > 0 && launch.barriers > 1);
    chartOf(ChartKind::TensorColumns)
        ->setVisible(!isOneRow && limits && limits->tensorColumnsPerSm > 0 && launch.tensorColumns);
    arrangeRows();
}

void ChartGrid::arrangeRows() {
    const bool isTall = m_isOneRow && height() > width() * 2 / 3;
    const auto direction = isTall ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight;
    if (m_upperRow->direction() != direction) {
        m_upperRow->setDirection(direction);
    }
}

void ChartGrid::refresh() {
    // No chart comes or goes under a drag.
    if (!workbench().inGesture()) {
        chooseCharts();
    }
    for (OccupancyChart* chart : m_charts) {
        chart->refresh({m_warpsAction->isChecked(), m_limitersAction->isChecked()});
    }
    m_legend->setEntries(OccupancyChart::legendOf(shownCharts(), palette()));
}

} // namespace warpfit::ui
