// The part of OccupancyPage that leaves the window: pictures, the charts' data and the result as text.
#include "ui/charts/chart_grid.hpp"
#include "ui/charts/occupancy_chart.hpp"
#include "ui/export/exporter.hpp"
#include "ui/pages/occupancy/across_panel.hpp"
#include "ui/pages/occupancy/answer_row.hpp"
#include "ui/pages/occupancy/occupancy_page.hpp"
#include "ui/pages/occupancy/source/source_panel.hpp"
#include "ui/pages/occupancy/variants/measured_bar.hpp"
#include "ui/pages/occupancy/variants/variant_table.hpp"
#include "ui/pages/occupancy/variants/variants_panel.hpp"
#include "ui/pages/occupancy/wave_picture.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/sm_fill_view.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/report/occupancy_report.hpp"
#include "warpfit/report/replay_report.hpp"

#include <QAction>
#include <QLabel>

namespace warpfit::ui {
namespace {

Figure::Part smOf(const Workbench& workbench, bool isNarrow) {
    auto* sm = new SmFillView({});
    sm->setLaunch(workbench.analysis().limits, workbench.launch());
    return {sm, 2, isNarrow ? QSizeF(24.5, 13.5) : QSizeF(35, 12.5)};
}

void addWaves(Figure& figure, const Workbench& workbench) {
    if (const auto& waves = workbench.analysis().waves; waves && figure.isNarrow()) {
        figure.addText(qs(describe(*waves)));
    } else if (waves) {
        figure.add(new WavePicture(workbench, &figure));
    }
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
            options = {.kernel = open->kernel, .run = workbench().replays().latestRun()};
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

void OccupancyPage::createVariantsExport(Exporter& exporter) {
    m_exportVariants->setObjectName("exportVariants");
    m_exportVariants->setIconText(tr("Export…"));
    m_exportVariants->setToolTip(tr("Save this kernel's variants, with those that were measured here"));
    m_exportVariants->setEnabled(false);
    connect(&workbench(), &Workbench::changed, m_exportVariants,
            [this] { m_exportVariants->setEnabled(workbench().replays().shown() != nullptr); });
    connect(m_exportVariants, &QAction::triggered, this, [this, &exporter] {
        exporter.saveReport(tr("Export Measured Variants"), QStringLiteral("variants"),
                            [name = workbench().kernelName(), run = workbench().replays().latestRun()] {
                                return replayReport(name, *run);
                            });
    });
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
    all.push_back(subjectOf(QStringLiteral("variants"), tr("Measured variants"),
                            [this](Figure& figure) { m_variants->table().compose(figure); }));
    all.back().isOffered = workbench().replays().shown() != nullptr;
    return all;
}

void OccupancyPage::reveal(const QString& name) {
    if (name == u"across" || name == u"bandwidth") {
        findChild<QAction*>(name == u"across" ? QStringLiteral("showAcross") : QStringLiteral("showMeasure"))
            ->setChecked(true);
    }
    const std::vector<Subject> all = subjects();
    if (const auto found = std::ranges::find(all, name, &Subject::name); found != all.end() && !found->isOffered) {
        m_charts->allChartsAction()->setChecked(true);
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
    const QString title =
        workbench().replays().shown() ? tr("Time and occupancy of %1 on %2") : tr("Occupancy of %1 on %2");
    figure.setHeading(workbench().kernel() ? title.arg(qs(workbench().kernelName()), device)
                                           : tr("Occupancy on %1").arg(device),
                      tr("%1: %2.").arg(qs(describe(workbench().launch())), result));
    figure.addText(m_measured->sentences().join(u'\n'));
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
    // The time curves are what such a picture is for, so they get the room of the advice, the SM and the waves.
    const bool hasOnlyTimes = m_charts->showsOnlyTimes();
    figure.addText(hasOnlyTimes ? m_answer->advice()->conclusions() : m_answer->adviceText());
    if (!analysis.limits) {
        return;
    }
    std::vector<Figure::Part> upper;
    if (!hasOnlyTimes) {
        addWaves(figure, workbench());
        upper.push_back(smOf(workbench(), figure.isNarrow()));
    }
    std::vector<Figure::Part> curves;
    std::vector<const OccupancyChart*> charts;
    for (const OccupancyChart* shown : m_charts->shownCharts()) {
        PlotView* chart = shown->forFigure(/*standsAlone=*/false);
        (shown->kind() == ChartKind::Map ? upper : curves).push_back({chart});
        charts.push_back(qobject_cast<OccupancyChart*>(chart));
    }
    if (!upper.empty()) {
        figure.addRow(upper);
    }
    figure.addRow(curves);
    auto* legend = new LegendView;
    legend->setEntries(OccupancyChart::legendOf(charts, figure.palette()));
    figure.add(legend);
}

} // namespace warpfit::ui
