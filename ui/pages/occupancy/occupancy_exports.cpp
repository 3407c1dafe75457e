#include "ui/pages/occupancy/occupancy_exports.hpp"

#include "ui/charts/chart_grid.hpp"
#include "ui/charts/occupancy_chart.hpp"
#include "ui/export/chart_picture.hpp"
#include "warpfit/report/occupancy_report.hpp"

#include <QMenu>

namespace warpfit::ui {

OccupancyExports::OccupancyExports(Workbench& workbench, Exporter& exporter, ChartGrid& charts, QWidget& sm)
    : QObject(&charts), m_workbench(workbench), m_exporter(exporter), m_charts(charts) {
    m_saveActions = {chartMenu(tr("Occupancy &Chart as Picture"), &OccupancyExports::saveChart),
                     chartMenu(tr("Occupancy Chart &Data as CSV"), &OccupancyExports::saveChartData)};
    auto* markdown = new QAction(tr("Copy Result as &Markdown"), this);
    auto* command = new QAction(tr("Cop&y as Command"), this);
    markdown->setShortcut(tr("Ctrl+Shift+M"));
    command->setShortcut(tr("Ctrl+Shift+L"));
    m_copyActions = {chartMenu(tr("Copy Occupancy C&hart"), &OccupancyExports::copyChart), markdown, command};
    connect(markdown, &QAction::triggered, this, [&exporter, &workbench] {
        OccupancyReportOptions options;
        if (const auto& open = workbench.kernel()) {
            options = {.kernel = open->kernel, .run = open->run};
        }
        exporter.copyText(
            reportText(occupancyReport(workbench.device(), workbench.launch(), options), Format::Markdown));
    });
    connect(command, &QAction::triggered, this,
            [&exporter, &workbench] { exporter.copyText(occupancyCommand(workbench.device(), workbench.launch())); });
    addSmActions(sm);
    connect(&charts, &ChartGrid::copyRequested, this, &OccupancyExports::copyChart);
    connect(&charts, &ChartGrid::pictureExportRequested, this, &OccupancyExports::saveChart);
    connect(&charts, &ChartGrid::dataExportRequested, this, &OccupancyExports::saveChartData);
}

void OccupancyExports::addSmActions(QWidget& sm) {
    const Exporter::Subject subject = [this] { return smPicture(m_workbench); };
    const auto copy = [this, subject] { m_exporter.copyPicture(subject); };
    const auto save = [this, subject] { m_exporter.savePicture(QStringLiteral("occupancy-sm"), subject); };
    sm.setContextMenuPolicy(Qt::ActionsContextMenu);
    sm.addAction(tr("&Copy Picture"), this, copy);
    sm.addAction(tr("Export &Picture…"), this, save);
    m_copyActions.front()->menu()->addAction(tr("Blocks on &One SM"), this, copy);
    m_saveActions.front()->menu()->addAction(tr("Blocks on &One SM"), this, save);
}

QAction* OccupancyExports::chartMenu(const QString& title, void (OccupancyExports::*perform)(ChartKind)) {
    auto* menu = new QMenu(title, &m_charts);
    const QStringList names{tr("By &Block Size"), tr("By &Registers"), tr("By &Shared Memory"),
                            tr("By B&arriers"),   tr("&Map"),          tr("By &Tensor Columns")};
    for (const OccupancyChart* chart : m_charts.charts()) {
        const ChartKind kind = chart->kind();
        menu->addAction(names.at(static_cast<int>(kind)), this, [this, perform, kind] { (this->*perform)(kind); });
    }
    return menu->menuAction();
}

Exporter::Subject OccupancyExports::chartSubject(ChartKind kind) const {
    return [this, kind] { return chartPicture(kind, m_workbench, m_charts.options()); };
}

QString OccupancyExports::chartFileName(ChartKind kind) const {
    const QString name = m_charts.charts().at(static_cast<std::size_t>(kind))->objectName();
    return QStringLiteral("occupancy-") + name.chopped(QStringView(u"Chart").size());
}

void OccupancyExports::copyChart(ChartKind kind) {
    m_exporter.copyPicture(chartSubject(kind));
}

void OccupancyExports::saveChart(ChartKind kind) {
    m_exporter.savePicture(chartFileName(kind), chartSubject(kind));
}

void OccupancyExports::saveChartData(ChartKind kind) {
    const OccupancyChart* chart = m_charts.charts().at(static_cast<std::size_t>(kind));
    m_exporter.save(tr("Export Chart Data"), chartFileName(kind),
                    {{tr("CSV"), QStringLiteral("csv"), [chart] { return chart->dataCsv(); }}});
}

} // namespace warpfit::ui
