#include "ui/pages/live/live_page.hpp"

#include "ui/charts/line_chart.hpp"
#include "ui/export/exporter.hpp"
#include "ui/export/figure.hpp"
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
#include <QLabel>
#include <QStackedLayout>
#include <QTreeView>

namespace warpfit::ui {
namespace {

struct ChartPlan {
    const char* objectName;
    const char* title;
    const char* unit;
    double divisor;
    double leastTop;
    double tick;
    std::vector<Sensor> sensors;
};

const std::vector<ChartPlan>& chartPlans() {
    using enum Sensor;
    static const std::vector<ChartPlan> plans{
        {"utilizationChart", "Utilisation", "%", 1, 100, 25, {GpuUtilization, MemoryUtilization}},
        {"memory_usedChart", "Memory", "GiB", 1024, 1, 1, {MemoryUsed, MemoryTotal}},
        {"clockChart", "Clocks", "MHz", 1, 1000, 250, {SmClock, MemoryClock}},
        {"powerChart", "Power", "W", 1, 10, 25, {Power, PowerLimit}},
        {"temperatureChart", "Temperature", "°C", 1, 100, 25, {Temperature}}};
    return plans;
}

LineChart::Contents contentsOf(const ChartPlan& plan, const std::deque<Reading>& readings) {
    constexpr double periodSeconds = ReadingFeed::periodMilliseconds / 1e3;
    constexpr double minuteSeconds = 60;
    LineChart::Contents contents{.title = QStringLiteral("%1, %2").arg(qs(plan.title), qs(plan.unit)),
                                 .xTitle = QObject::tr("Seconds before the last reading"),
                                 .xUnit = QStringLiteral("s"),
                                 .yUnit = qs(plan.unit),
                                 .leastX = -minuteSeconds,
                                 .mostX = 0,
                                 .xTick = 15,
                                 .leastTopY = plan.leastTop,
                                 .yTick = plan.tick,
                                 .longestStepX = 2.5 * periodSeconds};
    if (readings.empty()) {
        contents.placeholder = QObject::tr("No reading yet");
        return contents;
    }
    for (const Sensor sensor : plan.sensors) {
        const Sensed<double>& latest = readings.back()[sensor];
        LineChart::Line line{qs(infoOf(sensor).label),
                             latest.value ? qs(formatDecimal(*latest.value / plan.divisor, plan.divisor > 1 ? 1 : 0))
                                          : (latest.absence == Absence::Unsupported ? QObject::tr("not supported")
                                                                                    : QObject::tr("unknown")),
                             {},
                             sensor == Sensor::MemoryTotal || sensor == Sensor::PowerLimit};
        for (const Reading& reading : readings) {
            const double age = std::chrono::duration<double>(readings.back().time - reading.time).count();
            if (const auto value = reading[sensor].value;
                value && age >= 0 && age <= ReadingFeed::mostReadings * periodSeconds) {
                line.points << QPointF(-age, *value / plan.divisor);
                contents.leastX = std::min(contents.leastX, -minuteSeconds * std::ceil(age / minuteSeconds));
            }
        }
        contents.lines.push_back(std::move(line));
    }
    if (std::ranges::all_of(contents.lines, [](const LineChart::Line& line) { return line.points.isEmpty(); })) {
        contents.placeholder = qs(capitalized(absenceText(readings.back()[plan.sensors.front()].absence)));
    }
    return contents;
}

QString throttleText(const Sensed<std::uint64_t>& mask) {
    if (!mask.value) {
        return QObject::tr("Throttle reasons: %1.").arg(qs(absenceText(mask.absence)));
    }
    return *mask.value == 0
               ? QObject::tr("Nothing holds the clocks down.")
               : QObject::tr("The clocks are held down by %1.").arg(qs(listInWords(throttleReasons(*mask.value))));
}

} // namespace

LivePage::LivePage(const PageContext& context)
    : Page(context), m_feed(new ReadingFeed(context.request.location, this)), m_stack(new QStackedLayout(this)),
      m_pause(new QAction(tr("&Pause"), this)), m_export(new QAction(tr("&Live Readings as CSV…"), this)),
      m_processes(new TableModel(this)) {
    m_stack->addWidget(emptyPage(tr("Live readings need a GPU in this computer"),
                                 tr("Choose one under This computer in the tree. The catalog and opened files hold "
                                    "only what does not change.")));
    m_pause->setCheckable(true);
    m_export->setObjectName("exportReadings");
    m_export->setIconText(tr("Export CSV…"));
    m_export->setEnabled(false);
    connect(m_pause, &QAction::toggled, this, &LivePage::refreshIfVisible);
    connect(m_export, &QAction::triggered, this, [this, &exporter = context.exporter] {
        const std::vector readings(m_feed->readings().begin(), m_feed->readings().end());
        exporter.save(tr("Export Readings"), QStringLiteral("readings"),
                      {{tr("CSV"), QStringLiteral("csv"), [readings] { return readingsCsv(readings); }}});
    });
    connect(m_feed, &ReadingFeed::changed, this, &LivePage::showReadings);
}

QList<QAction*> LivePage::menuActions(Menu menu) const {
    return menu == Menu::Export ? QList{m_export} : QList<QAction*>();
}

void LivePage::head(Figure& figure) {
    figure.setHeading(tr("Readings of %1").arg(qs(labelledName(workbench().device()))),
                      m_feed->readings().empty() || m_charts.empty()
                          ? tr("There are none. They need a GPU in this computer.")
                          : m_throttle->text());
}

void LivePage::compose(Figure& figure) {
    if (m_feed->readings().empty()) {
        return;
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

    auto* grid = new QGridLayout;
    for (const ChartPlan& plan : chartPlans()) {
        const int position = static_cast<int>(m_charts.size());
        grid->addWidget(m_charts.emplace_back(new LineChart(qs(plan.objectName))), position / 2, position % 2);
        grid->setRowStretch(position / 2, 1);
        grid->setColumnStretch(position % 2, 1);
    }
    grid->addLayout(inColumn({m_processTitle, {processList, 1}}), 2, 1);
    QLayout* top = inRow({{m_throttle, 1}, m_pause, m_export});
    m_stack->addWidget(widgetOf(inColumn({top, m_banner, {grid, 1}}, {2, 8, 0, 0})));
    adoptCharts();
}

void LivePage::refresh() {
    const bool isLive = workbench().device().source() == DeviceSource::Live;
    if (isLive && m_charts.empty()) {
        createContents();
    }
    m_stack->setCurrentIndex(isLive ? 1 : 0);
    m_feed->setDevice(workbench().device());
    m_feed->setPolling(isLive && !m_pause->isChecked());
    showReadings();
}

void LivePage::hideEvent(QHideEvent* /*event*/) {
    m_feed->setPolling(false);
}

void LivePage::showReadings() {
    const auto& readings = m_feed->readings();
    m_export->setEnabled(!readings.empty());
    if (m_charts.empty()) {
        return;
    }
    for (std::size_t i = 0; i < m_charts.size(); ++i) {
        m_charts[i]->setContents(contentsOf(chartPlans()[i], readings));
    }
    m_banner->showError(m_feed->trouble());
    QStringList status;
    if (!readings.empty() && m_feed->trouble().isEmpty()) {
        status << (m_pause->isChecked() ? tr("Paused.") : throttleText(readings.back().throttleMask));
        status << tr("Time runs in seconds before the last reading.");
    }
    if (isMigSlice(workbench().device())) {
        status << tr("Memory and processes are the slice's; the rest is the whole GPU's.");
    }
    m_throttle->setText(status.join(u' '));
    showProcesses(readings.empty() ? Reading{.processes = {std::vector<GpuProcess>()}} : readings.back());
}

void LivePage::showProcesses(const Reading& latest) {
    Table table{{"PID", "Memory", "Kind", "Program"}};
    if (latest.processes.value) {
        for (const GpuProcess& process : *latest.processes.value) {
            table.rows.push_back({numberCell(process.id),
                                  process.memoryBytes ? formatBytes(*process.memoryBytes) : "unknown",
                                  std::string(process.kind), process.name.empty() ? "unknown" : process.name});
        }
        m_processTitle->setText(tr("Processes: %1").arg(table.rows.size()));
    } else {
        m_processTitle->setText(tr("Processes: %1").arg(qs(absenceText(latest.processes.absence))));
    }
    m_processes->setTable(std::move(table));
}

} // namespace warpfit::ui
