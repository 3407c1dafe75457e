// The part of OccupancyPage that leaves the window: pictures, the charts' data and the result as text.
#include "ui/charts/chart_grid.hpp"
#include "ui/charts/occupancy_chart.hpp"
#include "ui/export/exporter.hpp"
#include "ui/pages/occupancy/across_panel.hpp"
#include "ui/pages/occupancy/answer_row.hpp"
#include "ui/pages/occupancy/occupancy_page.hpp"
#include "ui/pages/occupancy/source/source_panel.hpp"
#include "ui/pages/occupancy/wave_picture.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/sm_fill_view.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/report/occupancy_report.hpp"

#include <QAction>
#include <QLabel>

namespace warpfit::ui {
namespace {

Figure::Part smOf(const Workbench& workbench, bool isNarrow) {
    auto* sm = new SmFillView({});
    sm->setLaunch(workbench.analysis().limits, workbench.launch());
    return {sm, 2, isNarrow ? QSizeF(24.5, 13.5) : QSizeF(35, 12.5)};
}

} // namespace

void OccupancyPage::createExports(Exporter& exporter) {
    auto* markdown = new QAction(tr("Copy Result as &Markdown"), this);
    auto* command = new QAction(tr("Cop&y as Command"), this);
    markdown->setShortcut(tr("Ctrl+Shift+M"));
    command->setShortcut(tr("Ctrl+Shift+L"));
    m_copyActions = {markdown, command};
    connect(markdown, &QAction::triggered, this, [this, &exporter] {
        OccupancyReportOptions options;
        if (const auto& open = workbench().kernel()) {
            options = {.kernel = open->kernel, .run = open->run};
        }
        exporter.copyText(
            reportText(occupancyReport(workbench().device(), workbench().launch(), options), Format::Markdown));
    });
    connect(command, &QAction::triggered, this,
            [this, &exporter] { exporter.copyText(occupancyCommand(workbench().device(), workbench().launch())); });
    connect(m_charts, &ChartGrid::dataExportRequested, this, [&exporter](const OccupancyChart& chart) {
        exporter.save(tr("Export Chart Data"), chart.objectName().chopped(QStringView(u"Chart").size()),
                      {{tr("CSV"), QStringLiteral("csv"), [&chart] { return chart.dataCsv(); }}});
    });
    QWidget& sm = m_answer->sm();
    sm.setContextMenuPolicy(Qt::ActionsContextMenu);
    sm.addAction(tr("&Copy Picture"), this, [this] { copyPicture(QStringLiteral("sm")); });
    sm.addAction(tr("Export &Picture…"), this, [this] { exportPicture(QStringLiteral("sm")); });
}

std::vector<Subject> OccupancyPage::subjects() {
    std::vector<Subject> all = Page::subjects();
    all.insert(all.begin() + 1, subjectOf(QStringLiteral("sm"), tr("Blocks on one SM"), [this](Figure& figure) {
                   figure.addRow({smOf(workbench(), figure.isNarrow())});
               }));
    all.push_back(
        subjectOf(QStringLiteral("across"), tr("Across GPUs"), [this](Figure& figure) { m_across->compose(figure); }));
    // A closed panel has not read the other GPUs' code.
    all.back().isOffered = m_across->isVisibleTo(this);
    return all;
}

void OccupancyPage::reveal(const QString& name) {
    if (name == u"across" || name == u"bandwidth") {
        findChild<QAction*>(name == u"across" ? QStringLiteral("showAcross") : QStringLiteral("showMeasure"))
            ->setChecked(true);
    }
}

void OccupancyPage::head(Figure& figure) {
    const Analysis& analysis = workbench().analysis();
    QString result = analysis.canRun() == true
                         ? tr("%1, limited by %2").arg(qs(headline(analysis)), qs(describeLimit(analysis)))
                         : qs(headline(analysis)).toLower();
    if (analysis.reach) {
        result = tr("%1. %2. Charts show what an SM has room for").arg(result, qs(describe(*analysis.reach)));
    }
    const QString device = qs(labelledName(workbench().device()));
    figure.setHeading(workbench().kernel() ? tr("Occupancy of %1 on %2").arg(qs(workbench().kernelName()), device)
                                           : tr("Occupancy on %1").arg(device),
                      tr("%1: %2.").arg(qs(describe(workbench().launch())), result));
    if (const auto* remarks = findChild<QLabel*>(QStringLiteral("openKernelRemarks")); remarks->isVisibleTo(this)) {
        figure.addWarning(remarks->text());
    }
}

void OccupancyPage::compose(Figure& figure) {
    if (m_source->showsCode()) {
        m_source->compose(figure);
        return;
    }
    const Analysis& analysis = workbench().analysis();
    figure.addText(m_answer->adviceText());
    if (!analysis.limits) {
        return;
    }
    if (analysis.waves && figure.isNarrow()) {
        figure.addText(qs(describe(*analysis.waves)));
    } else if (analysis.waves) {
        figure.add(new WavePicture(workbench(), &figure));
    }
    std::vector<Figure::Part> upper{smOf(workbench(), figure.isNarrow())};
    std::vector<Figure::Part> curves;
    std::vector<const OccupancyChart*> charts;
    for (const OccupancyChart* shown : m_charts->shownCharts()) {
        PlotView* chart = shown->forFigure(/*standsAlone=*/false);
        (shown->kind() == ChartKind::Map ? upper : curves).push_back({chart});
        charts.push_back(qobject_cast<OccupancyChart*>(chart));
    }
    figure.addRow(upper);
    figure.addRow(curves);
    auto* legend = new LegendView;
    legend->setEntries(OccupancyChart::legendOf(charts, figure.palette()));
    figure.add(legend);
}

} // namespace warpfit::ui
