#include "ui/pages/compare/compare_page.hpp"

#include "ui/devices/device_picker.hpp"
#include "ui/export/exporter.hpp"
#include "ui/export/figure.hpp"
#include "ui/pages/compare/comparison_charts.hpp"
#include "ui/pages/compare/comparison_model.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/search_proxy.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/report/comparison_report.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QSplitter>
#include <QStackedLayout>
#include <QTableView>

#include <set>

namespace warpfit::ui {
namespace {

/// What a GPU is chosen by comes first, and what its column's heading says already comes last.
std::ptrdiff_t rankOfRow(const ComparisonRow& row) {
    constexpr auto leading = std::to_array<std::string_view>(
        {"multiprocessors", "global_memory_bytes", "peak_bandwidth_bytes_per_second", "peak_tensor_fp16_flops",
         "peak_fp32_flops", "l2_cache_bytes", "board_power_milliwatts", "nvlink_bytes_per_second",
         "peak_tensor_fp8_flops", "peak_fp64_flops", "shared_per_sm_bytes", "compute_capability", "architecture"});
    const std::ptrdiff_t rank = std::ranges::find(leading, row.key) - leading.begin();
    return rank == std::ssize(leading) && row.group == PropertyGroup::Identity ? rank + 1 : rank;
}

} // namespace

ComparePage::ComparePage(const PageContext& context)
    : Page(context), m_devices(context.devices), m_model(new ComparisonModel(this)),
      m_proxy(new SearchProxy(m_model, this)),
      m_search(m_proxy->createSearchBox(QStringLiteral("comparisonSearch"), tr("Search properties"))),
      m_differencesOnly(new QCheckBox(tr("&Differences only"))), m_rate(new QComboBox), m_charts(new ComparisonCharts),
      m_stack(new QStackedLayout), m_table(gridView(QStringLiteral("comparisonTable"), tr("Comparison"))),
      m_summary(muted(paragraphLabel())), m_addSelected(new QAction(tr("Add Selected Device"), this)),
      m_makeFirst(new QAction(tr("Use as Baseline"), this)), m_remove(new QAction(tr("Remove"), this)),
      m_clear(new QAction(tr("Clear"), this)), m_export(new QAction(tr("Comparis&on…"), this)) {
    m_table->setModel(m_proxy);
    m_table->setSelectionBehavior(QAbstractItemView::SelectItems);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_summary->setObjectName("comparisonSummary");
    m_differencesOnly->setChecked(true);
    m_rate->setObjectName("comparedRate");
    m_rate->setProperty("isRemembered", true);
    for (const RateKind& kind : rateKinds()) {
        m_rate->addItem(qs(kind.label));
    }
    // The one tensor rate that every GPU with tensor cores has.
    m_rate->setCurrentText(QStringLiteral("Tensor FP16"));
    createActions(context.exporter);
    setLayout(inColumn({createToolRow(), {m_stack, 1}, m_summary}, {2, 8, 0, 0}));
    m_stack->addWidget(createEmptyPage());
    m_stack->addWidget(createContents());
    adoptCharts();

    connect(m_differencesOnly, &QCheckBox::toggled, this,
            [this](bool only) { m_proxy->setShowsAll(!only || columns().size() < 2); });
    connect(m_table->selectionModel(), &QItemSelectionModel::currentChanged, this, &ComparePage::updateActions);
    connect(m_rate, &QComboBox::currentIndexChanged, this, &ComparePage::showCharts);
    // It also comes with each change of the chosen devices.
    connect(&workbench(), &Workbench::fleetChanged, this, [this] {
        m_isStale = true;
        refreshIfVisible();
    });
}

QWidget* ComparePage::createEmptyPage() {
    auto* example = new QAction(tr("Try H100, A100, L40S and RTX 4090"), this);
    connect(example, &QAction::triggered, this, [this] {
        workbench().setChosenDevices(
            {catalogDevice("H100"), catalogDevice("A100"), catalogDevice("L40S"), catalogDevice("RTX 4090")});
    });
    return emptyPage(tr("Set any devices side by side"),
                     tr("Type a name such as A100 into the box above, or right-click a device in the tree. "
                        "Open a folder of snapshots to find the node that differs from the rest."),
                     {example});
}

QWidget* ComparePage::createContents() {
    QLayout* filterRow = inRow({{m_search, 1}, m_differencesOnly, {Space(), 1}, m_makeFirst, m_remove});
    QWidget* lower = widgetOf(inColumn({filterRow, {m_table, 1}}, {}, 4));
    QSplitter* both = splitterOf(Qt::Vertical, "comparisonSplitter", m_charts, lower);
    both->setSizes({inLines(this, 52), inLines(this, 48)});
    both->setCollapsible(0, true);
    return both;
}

QList<QAction*> ComparePage::menuActions(Menu menu) const {
    return menu == Menu::Export ? QList{m_export} : QList<QAction*>();
}

QString ComparePage::ownHeader() const {
    if (const FleetPointer& fleet = workbench().fleet()) {
        return tr("The GPUs of %1").arg(qs(formatCount(std::ssize(fleet->hosts), "host")));
    }
    if (columns().empty()) {
        return tr("Compare GPUs");
    }
    constexpr qsizetype mostLetters = 70;
    const QString names = distinctNames(columns()).join(tr(" vs "));
    return names.size() > mostLetters && columns().size() > 2 ? tr("%1 GPUs compared").arg(columns().size()) : names;
}

void ComparePage::head(Figure& figure) {
    if (columns().empty()) {
        figure.setHeading(tr("No devices are compared"));
        return;
    }
    std::set<std::string> origins;
    for (const DeviceGroup& column : columns()) {
        origins.insert(column.device.source() == DeviceSource::File ? "opened files" : sourceLabel(column.device));
    }
    figure.setHeading(ownHeader(), tr("Source: %1. %2")
                                       .arg(qs(listInWords(std::vector(origins.begin(), origins.end()))),
                                            qs(comparisonLegend(m_model->comparison()->rows))));
    if (!workbench().fleet() && columns().size() > ComparisonCharts::mostDevices) {
        figure.addWarning(tr("The charts show the first %1.").arg(ComparisonCharts::mostDevices));
    }
}

void ComparePage::compose(Figure& figure) {
    if (columns().empty()) {
        return;
    }
    if (!workbench().fleet()) {
        m_charts->compose(figure);
    }
    composeTable(figure);
}

void ComparePage::composeTable(Figure& figure) const {
    figure.addTable(*m_table, {.keepsAllColumns = true});
    if (columns().size() > 1) {
        figure.addNote(tr("Shaded cells differ from the first GPU's, and ratios are to it."));
    }
}

std::vector<Subject> ComparePage::subjects() {
    std::vector<Subject> all = Page::subjects();
    all.push_back(
        subjectOf(QStringLiteral("table"), tr("The table"), [this](Figure& figure) { composeTable(figure); }));
    all.back().isOffered = !columns().empty();
    return all;
}

std::function<Report()> ComparePage::report() const {
    std::set<std::string> keys;
    for (int row = 0; row < m_proxy->rowCount(); ++row) {
        keys.insert(m_model->comparison()->rows.at(m_proxy->mapToSource(m_proxy->index(row, 0)).row()).key);
    }
    return [comparison = m_model->comparison(), keys] {
        return filteredComparisonReport(comparison->columns,
                                        [&keys](const ComparisonRow& row) { return keys.contains(row.key); });
    };
}

void ComparePage::showCharts() {
    // A fleet's columns are one GPU in several configurations.
    m_charts->setHidden(workbench().fleet() != nullptr);
    m_rate->setEnabled(!workbench().fleet() && !columns().empty());
    m_charts->setColumns(columns(), rateKinds()[m_rate->currentIndex()]);
}

QLayout* ComparePage::createToolRow() {
    auto* picker = new DevicePicker(workbench(), m_devices);
    picker->setObjectName("comparePicker");
    return inRow({{picker, 3}, m_addSelected, m_clear, {Space(), 1}, labelFor(m_rate, tr("Peak &rate of")), m_rate});
}

void ComparePage::createActions(Exporter& exporter) {
    m_makeFirst->setToolTip(tr("Move the selected column to the front, so that ratios are to it"));
    m_remove->setToolTip(tr("Remove the selected column (Delete)"));
    m_remove->setShortcut(QKeySequence::Delete);
    m_remove->setShortcutContext(Qt::WidgetShortcut);
    m_export->setObjectName("exportComparison");
    m_export->setEnabled(false);
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_table->addActions({m_makeFirst, m_remove});
    m_table
        ->addAction(tr("Copy Table as Markdown"), QKeySequence::Copy, this,
                    [this, &exporter] { exporter.copyText(reportText(report()(), Format::Markdown)); })
        ->setShortcutContext(Qt::WidgetShortcut);
    connect(m_addSelected, &QAction::triggered, this, [this] { workbench().addChosenDevice(workbench().device()); });
    connect(m_makeFirst, &QAction::triggered, this,
            [this] { editChosen([](auto& all, auto current) { std::rotate(all.begin(), current, current + 1); }); });
    connect(m_remove, &QAction::triggered, this,
            [this] { editChosen([](auto& all, auto current) { all.erase(current); }); });
    connect(m_clear, &QAction::triggered, this, [this] {
        if (workbench().fleet()) {
            workbench().setFleet(nullptr);
        } else {
            workbench().setChosenDevices({});
        }
    });
    connect(m_export, &QAction::triggered, this, [this, &exporter] {
        exporter.saveReport(tr("Export Comparison"), QStringLiteral("comparison"), report());
    });
}

void ComparePage::editChosen(const std::function<void(std::vector<Device>&, std::vector<Device>::iterator)>& edit) {
    std::vector<Device> devices = workbench().chosenDevices();
    if (const int position = m_table->currentIndex().column() - 1; position >= 0 && position < std::ssize(devices)) {
        edit(devices, devices.begin() + position);
        workbench().setChosenDevices(std::move(devices));
    }
}

const std::vector<DeviceGroup>& ComparePage::columns() const {
    return m_model->comparison()->columns;
}

ComparisonPointer ComparePage::compareChosen() const {
    std::vector<DeviceGroup> chosen = ungrouped(workbench().chosenDevices());
    for (DeviceGroup& column : chosen) {
        const DeviceNode* host = m_devices.hostNodeOf(column.device);
        if (host != nullptr && column.device.source() == DeviceSource::File) {
            column.members = {{host->health->host.label(), column.device}};
        }
    }
    Comparison comparison{std::move(chosen)};
    std::ranges::stable_sort(comparison.rows, {}, rankOfRow);
    return std::make_shared<const Comparison>(std::move(comparison));
}

void ComparePage::shareWidth() {
    const int labelWidth = inLines(this, 17);
    const int share = (width() - labelWidth - inLines(this, 1.6)) / std::max(1, static_cast<int>(columns().size()));
    for (int column = 0; column < m_model->columnCount(); ++column) {
        const int heading = std::min(m_table->horizontalHeader()->sectionSizeHint(column), inLines(this, 24));
        m_table->setColumnWidth(column, column == 0 ? labelWidth : std::max({share, heading, inLines(this, 12)}));
    }
}

void ComparePage::refresh() {
    if (!std::exchange(m_isStale, false)) {
        return;
    }
    m_model->setComparison(workbench().fleet()
                               ? ComparisonPointer(workbench().fleet(), &workbench().fleet()->comparison)
                               : compareChosen());
    m_proxy->setShowsAll(!m_differencesOnly->isChecked() || columns().size() < 2);
    m_stack->setCurrentIndex(columns().empty() ? 0 : 1);
    shareWidth();
    if (columns().size() == 1) {
        m_summary->setText(workbench().fleet() ? tr("All %1 are configured alike.").arg(qs(columns().front().label()))
                                               : tr("Add another device to compare it with."));
    } else {
        m_summary->setText(columns().empty() ? QString() : qs(comparisonSummary(m_model->comparison()->rows)));
    }
    if (const std::string legend = comparisonLegend(m_model->comparison()->rows); !legend.empty()) {
        m_summary->setText(m_summary->text() + u' ' + qs(legend));
    }
    if (!workbench().fleet() && columns().size() > ComparisonCharts::mostDevices) {
        m_summary->setText(m_summary->text() + tr(" The charts show the first %1.").arg(ComparisonCharts::mostDevices));
    }
    showCharts();
    updateActions();
    emit sourcesChanged();
}

void ComparePage::updateActions() {
    const int column = workbench().fleet() ? 0 : m_table->currentIndex().column();
    m_remove->setEnabled(column > 0);
    m_makeFirst->setEnabled(column > 1);
    m_clear->setEnabled(!columns().empty());
    m_export->setEnabled(!columns().empty());
}

} // namespace warpfit::ui
