#include "ui/charts/chart_grid.hpp"

#include "ui/widgets/layouts.hpp"

#include <QAction>

namespace warpfit::ui {

ChartGrid::ChartGrid(Workbench& workbench, QWidget* parent)
    : WorkbenchView(workbench, parent), m_legend(new LegendView(QStringLiteral("chartLegend"))),
      m_warpsAction(new QAction(tr("Curves in &Warps"), this)),
      m_limitersAction(new QAction(tr("Map by &Limiter"), this)) {
    m_warpsAction->setObjectName("curvesInWarps");
    m_limitersAction->setObjectName("mapByLimiter");
    for (QAction* action : {m_warpsAction, m_limitersAction}) {
        action->setCheckable(true);
        connect(action, &QAction::toggled, this, &ChartGrid::refresh);
    }
    QBoxLayout* layout = inColumn({});
    setLayout(layout);
    using enum ChartKind;
    m_charts.resize(static_cast<std::size_t>(TensorColumns) + 1);
    for (const auto& kinds :
         {std::vector{Threads, Registers, TensorColumns}, std::vector{SharedMemory, Barriers, Map}}) {
        auto* row = new QHBoxLayout;
        for (const ChartKind kind : kinds) {
            row->addWidget(addChart(kind), kind == Barriers || kind == TensorColumns ? 2 : 3);
        }
        layout->addLayout(row, 1);
    }
    layout->addWidget(m_legend);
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

void ChartGrid::refresh() {
    // One barrier never limits more than the block limit does. No chart comes or goes under a drag.
    if (!workbench().inGesture()) {
        const auto& limits = workbench().analysis().limits;
        m_charts.at(static_cast<std::size_t>(ChartKind::Barriers))
            ->setVisible(limits && limits->barriersPerSm > 0 && workbench().launch().barriers > 1);
        m_charts.at(static_cast<std::size_t>(ChartKind::TensorColumns))
            ->setVisible(limits && limits->tensorColumnsPerSm > 0 && workbench().launch().tensorColumns);
    }
    for (OccupancyChart* chart : m_charts) {
        chart->refresh({m_warpsAction->isChecked(), m_limitersAction->isChecked()});
    }
    m_legend->setEntries(OccupancyChart::legendOf(shownCharts(), palette()));
}

} // namespace warpfit::ui
