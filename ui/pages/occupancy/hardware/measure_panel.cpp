#include "ui/pages/occupancy/hardware/measure_panel.hpp"

#include "ui/charts/line_chart.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/table_model.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/documents/snapshot.hpp"
#include "warpfit/report/measurement_report.hpp"
#include "warpfit/support/text.hpp"

#include <QHeaderView>
#include <QLabel>
#include <QTableView>
#include <QVBoxLayout>

namespace warpfit::ui {

MeasurePanel::MeasurePanel(Workbench& workbench, const std::filesystem::path& program, QWidget* parent)
    : ProbePanel(workbench, program, QStringLiteral("measure"), tr("Measure &Now"), parent),
      m_chart(new LineChart(QStringLiteral("bandwidthChart"))), m_answer(paragraphLabel()),
      m_model(new TableModel(this)), m_table(gridView(QStringLiteral("ratesTable"), tr("Measured rates"))) {
    setHint(tr("Loads the GPU for a few seconds. The results go into snapshots."));
    m_chart->setMinimumHeight(inLines(this, 15));
    m_answer->setObjectName("wouldWarpsHelp");
    m_table->setModel(m_model);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_table->horizontalHeader()->setStretchLastSection(true);
    body()->addWidget(m_chart, 1);
    body()->addWidget(m_answer);
    body()->addWidget(m_table);
}

void MeasurePanel::take(const Device& device, const ProcessResult& result) {
    for (const Device& measured : readSnapshot(result.output).devices) {
        if (measured.ordinal() == device.ordinal()) {
            emit workbench().measured(device, Measurements::of(measured));
        }
    }
    banner()->showNotice(qs(trimmed(result.errors)));
}

void MeasurePanel::refresh() {
    ProbePanel::refresh();
    const Device& device = workbench().device();
    const Measurements measured = Measurements::of(device);
    const auto& occupancy = workbench().analysis().occupancy;
    const int warps = occupancy ? occupancy->warpsPerSm() : 0;
    LineChart::Contents contents{.title = tr("Copy GB/s by warps per SM"),
                                 .xTitle = tr("Warps per SM"),
                                 .xUnit = tr("warps"),
                                 .yUnit = tr("GB/s"),
                                 .xTick = 8,
                                 .yTick = 125};
    for (const auto& [bytes, curve] : measured.bandwidthByWarps) {
        LineChart::Line& line = contents.lines.emplace_back(LineChart::Line{tr("%1 B a thread").arg(bytes)});
        for (const auto& [count, gigabytes] : curve) {
            line.points << QPointF(count, gigabytes);
            contents.mostX = std::max<double>(contents.mostX, count);
        }
    }
    if (contents.lines.empty()) {
        contents.placeholder = tr(
            "Not measured for this device.\nFor a GPU in another computer, open the file of warpfit-cli measure -o.");
    } else if (const auto peak = device.number("peak_bandwidth_bytes_per_second")) {
        const double gigabytes = static_cast<double>(*peak) / 1e9;
        contents.lines.push_back({tr("peak"), {}, {{0, gigabytes}, {contents.mostX, gigabytes}}, true});
    }
    contents.markedX = warps > 0 ? std::optional<double>(warps) : std::nullopt;
    m_chart->setContents(std::move(contents));
    m_answer->setText(warps > 0 ? qs(wouldMoreWarpsHelp(measured, warps)).join(u'\n') : QString());
    if (Table rates = ratesTable(device); rates.rows != m_model->table().rows) {
        m_model->setTable(std::move(rates));
        fitColumns(m_table);
        fitHeight(m_table);
    }
    m_table->setVisible(m_model->rowCount() > 0);
}

} // namespace warpfit::ui
