#include "ui/charts/chart_grid.hpp"

#include "ui/charts/chart_legend.hpp"
#include "ui/charts/occupancy_chart.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/widgets.hpp"

#include <QMenu>
#include <QToolButton>

namespace warpfit::ui {

ChartGrid::ChartGrid(Workbench& workbench, QWidget* parent)
    : WorkbenchView(workbench, parent), m_legend(new ChartLegend),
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
    QAction* copy =
        chart->addAction(tr("&Copy Chart"), QKeySequence::Copy, this, [this, kind] { emit copyRequested(kind); });
    copy->setShortcutContext(Qt::WidgetShortcut);
    chart->addAction(tr("Export &Picture…"), this, [this, kind] { emit pictureExportRequested(kind); });
    chart->addAction(tr("Export &Data as CSV…"), this, [this, kind] { emit dataExportRequested(kind); });
    chart->addAction(QString())->setSeparator(true);
    chart->addAction(kind == ChartKind::Map ? m_limitersAction : m_warpsAction);
    chart->setContextMenuPolicy(Qt::ActionsContextMenu);

    auto* more = new QAction(QStringLiteral("⋯"), chart);
    more->setToolTip(tr("Copy, export and options"));
    QToolButton* button = flatButton(more);
    button->setAccessibleName(more->toolTip());
    button->setFocusPolicy(Qt::NoFocus);
    button->setFixedSize(inLines(this, 1.7), inLines(this, 1.5));
    auto* menu = new QMenu(chart);
    menu->addActions(chart->actions());
    connect(more, &QAction::triggered, menu,
            [menu, button] { menu->popup(button->mapToGlobal(button->rect().bottomLeft())); });
    chart->setLayout(inRow({{button, 0, Qt::AlignTop | Qt::AlignRight}}, {2, 2, 2, 2}));
    return chart;
}

ChartOptions ChartGrid::options() const {
    return {m_warpsAction->isChecked(), m_limitersAction->isChecked()};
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
        if (!chart->isHidden()) {
            chart->refresh(options());
        }
    }
    m_legend->describe(m_charts, workbench());
}

} // namespace warpfit::ui
