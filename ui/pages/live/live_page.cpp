#include "ui/pages/live/live_page.hpp"

#include "ui/devices/device_tree_model.hpp"
#include "ui/export/exporter.hpp"
#include "ui/export/figure.hpp"
#include "ui/pages/live/live_charts.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/table_model.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/report/readings_csv.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <QAction>
#include <QGridLayout>
#include <QHeaderView>
#include <QLabel>
#include <QStackedLayout>
#include <QTreeView>

namespace warpfit::ui {

LivePage::LivePage(const PageContext& context)
    : Page(context), m_devices(context.devices), m_feed(new ReadingFeed(context.request.location, this)),
      m_stack(new QStackedLayout(this)), m_pause(new QAction(tr("&Pause"), this)),
      m_export(new QAction(tr("&Live Readings as CSV…"), this)), m_processes(new TableModel(this)) {
    m_stack->addWidget(
        emptyPage(tr("Live readings need a GPU in this computer"),
                  tr("If it has one, select it under This computer in the tree. The catalog and opened files hold "
                     "only what does not change.")));
    m_pause->setCheckable(true);
    m_export->setObjectName("exportReadings");
    m_export->setIconText(tr("Export CSV…"));
    m_export->setEnabled(false);
    connect(m_pause, &QAction::toggled, this, &LivePage::refreshIfVisible);
    connect(m_export, &QAction::triggered, this, [this, &exporter = context.exporter] {
        std::vector<NumberedReading> readings;
        for (const GpuHistory* gpu : shownGpus()) {
            for (const Reading& reading : gpu->readings) {
                readings.push_back({gpu->number(), reading});
            }
        }
        std::ranges::stable_sort(readings, {}, [](const NumberedReading& each) { return each.reading.time; });
        exporter.save(tr("Export Readings"), QStringLiteral("readings"),
                      {{tr("CSV"), QStringLiteral("csv"), [readings] { return readingsCsv(readings); }}});
    });
    connect(m_feed, &ReadingFeed::changed, this, &LivePage::showReadings);
    connect(&m_devices, &DeviceTreeModel::devicesChanged, this, &LivePage::refreshIfVisible);
}

QList<QAction*> LivePage::menuActions(Menu menu) const {
    return menu == Menu::Export ? QList{m_export} : QList<QAction*>();
}

std::vector<const GpuHistory*> LivePage::shownGpus() const {
    const Device& selected = workbench().device();
    std::vector<const GpuHistory*> gpus;
    for (const GpuHistory& each : m_feed->histories()) {
        const bool isOnSelectedBoard = each.device.number("nvml_index") == selected.number("nvml_index");
        // A selected slice stands for its GPU.
        if (isMigSlice(selected) && isOnSelectedBoard ? &each == m_feed->historyOf(selected)
                                                      : !isMigSlice(each.device)) {
            gpus.push_back(&each);
        }
    }
    std::ranges::stable_sort(gpus, {}, &GpuHistory::number);
    return m_feed->historyOf(selected) != nullptr ? gpus : std::vector<const GpuHistory*>();
}

void LivePage::head(Figure& figure) {
    const std::size_t count = shownGpus().size();
    figure.setHeading(
        tr("Readings of %1").arg(count > 1 ? tr("%1 GPUs").arg(count) : qs(labelledName(workbench().device()))),
        m_export->isEnabled() ? m_throttle->text() : tr("There are none. They need a GPU in this computer."));
}

void LivePage::compose(Figure& figure) {
    if (!m_export->isEnabled()) {
        return;
    }
    if (!m_legend->isHidden()) {
        auto* legend = new LegendView;
        legend->setEntries(m_charts.front()->sharedLegend());
        figure.add(legend);
    }
    constexpr std::size_t chartsInRow = 3;
    std::vector<Figure::Part> row;
    for (const LineChart* chart : m_charts) {
        row.push_back({chart->forFigure(/*standsAlone=*/false)});
        if (row.size() == chartsInRow || chart == m_charts.back()) {
            figure.addRow(std::exchange(row, {}));
        }
    }
}

void LivePage::createContents() {
    m_throttle = paragraphLabel();
    m_throttle->setObjectName("throttleReasons");
    m_banner = new Banner;
    m_banner->setObjectName("liveBanner");
    m_processTitle = paragraphLabel();
    m_processTitle->setObjectName("processTitle");
    m_processTitle->setFont(scaledFont(font(), 1, true));
    QTreeView* processList = rowView(QStringLiteral("processList"), tr("Processes"));
    processList->setRootIsDecorated(false);
    processList->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    processList->setModel(m_processes);
    processList->header()->setSectionResizeMode(QHeaderView::ResizeToContents);

    m_legend = new LegendView(QStringLiteral("gpuLegend"));
    auto* grid = new QGridLayout;
    for (const ChartPlan& plan : chartPlans()) {
        const int position = static_cast<int>(m_charts.size());
        grid->addWidget(m_charts.emplace_back(new LineChart(qs(plan.objectName))), position / 2, position % 2);
        grid->setRowStretch(position / 2, 1);
        grid->setColumnStretch(position % 2, 1);
    }
    grid->addLayout(inColumn({m_processTitle, {processList, 1}}), 2, 1);
    QLayout* top = inRow({{m_throttle, 1}, m_pause, m_export});
    m_stack->addWidget(widgetOf(inColumn({top, m_banner, m_legend, {grid, 1}}, {2, 8, 0, 0})));
    adoptCharts();
}

void LivePage::refresh() {
    const bool isLive = workbench().device().source() == DeviceSource::Live;
    if (isLive && m_charts.empty()) {
        createContents();
    }
    m_stack->setCurrentIndex(isLive ? 1 : 0);
    if (const HealthPointer& health = m_devices.thisComputer().health; health && isLive) {
        std::vector<Device> polled = health->host.devices;
        std::erase_if(polled, [this](const Device& each) {
            return isMigSlice(each) && each != workbench().device() && m_feed->historyOf(each) == nullptr;
        });
        m_feed->setDevices(polled);
    }
    m_feed->setPolling(isLive && !m_pause->isChecked());
    showReadings();
}

void LivePage::hideEvent(QHideEvent* /*event*/) {
    m_feed->setPolling(false);
}

void LivePage::showReadings() {
    const std::vector<const GpuHistory*> gpus = shownGpus();
    m_export->setEnabled(std::ranges::any_of(gpus, [](const GpuHistory* gpu) { return !gpu->readings.empty(); }));
    if (m_charts.empty()) {
        return;
    }
    for (std::size_t i = 0; i < m_charts.size(); ++i) {
        m_charts[i]->setContents(liveContents(chartPlans()[i], gpus, m_feed->historyOf(workbench().device())));
    }
    m_legend->setEntries(m_charts.front()->sharedLegend());
    m_legend->setVisible(gpus.size() > 1);
    QStringList troubles;
    for (const GpuHistory* gpu : gpus) {
        if (!gpu->trouble.isEmpty()) {
            troubles << (gpus.size() > 1 ? tr("GPU %1: %2").arg(QString::number(gpu->number()), gpu->trouble)
                                         : gpu->trouble);
        }
    }
    m_banner->showMessages(troubles, {});
    QStringList status;
    if (m_export->isEnabled()) {
        status << (m_pause->isChecked() ? tr("Paused.") : slowdownText(gpus));
        status << tr("Time runs in seconds before the last reading.");
    }
    if (isMigSlice(workbench().device())) {
        status << tr("Memory and processes are the slice's; the rest is the whole GPU's.");
    }
    m_throttle->setText(status.join(u' ').trimmed());
    showProcesses(gpus);
}

void LivePage::showProcesses(const std::vector<const GpuHistory*>& gpus) {
    Table table{{"GPU", "PID", "Memory", "Kind", "Program"}};
    std::optional<Absence> absence;
    for (const GpuHistory* gpu : gpus) {
        if (gpu->readings.empty()) {
            continue;
        }
        const auto& [processes, whyAbsent] = gpu->readings.back().processes;
        if (!processes) {
            absence = whyAbsent;
            continue;
        }
        for (const GpuProcess& process : *processes) {
            table.rows.push_back({numberCell(gpu->number()), numberCell(process.id),
                                  process.memoryBytes ? formatBytes(*process.memoryBytes) : "unknown",
                                  std::string(process.kind), process.name.empty() ? "unknown" : process.name});
        }
    }
    m_processTitle->setText(
        tr("Processes: %1")
            .arg(absence && table.rows.empty() ? qs(absenceText(*absence)) : QString::number(table.rows.size())));
    m_processes->setTable(std::move(table));
}

} // namespace warpfit::ui
