#include "ui/pages/compare/comparison_charts.hpp"

#include "ui/charts/roofline_chart.hpp"
#include "ui/export/figure.hpp"
#include "ui/pages/compare/comparison_model.hpp"
#include "ui/pages/compare/figure_bars.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/layouts.hpp"

namespace warpfit::ui {
namespace {

QLayout* inTwoRows(const std::array<QWidget*, 4>& bars) {
    return inColumn({{inRow({{bars[0], 1}, {bars[1], 1}}, {}, 5), 1}, {inRow({{bars[2], 1}, {bars[3], 1}}, {}, 5), 1}},
                    {}, 5);
}

} // namespace

ComparisonCharts::ComparisonCharts()
    : m_bars{new FigureBars(QStringLiteral("memoryChart")), new FigureBars(QStringLiteral("memory_bandwidthChart")),
             new FigureBars(QStringLiteral("rateChart")), new FigureBars(QStringLiteral("shared_per_smChart"))},
      m_roofline(new RooflineChart), m_legend(new LegendView(QStringLiteral("comparisonLegend"))) {
    QLayout* bars = inTwoRows({m_bars[0], m_bars[1], m_bars[2], m_bars[3]});
    setLayout(inColumn({{inRow({{bars, 62}, {m_roofline, 38}}, {}, 5), 1}, m_legend}, {}, 2));
}

void ComparisonCharts::setColumns(std::span<const DeviceGroup> columns, const RateKind& rate) {
    columns = columns.first(std::min(columns.size(), mostDevices));
    m_names = distinctNames(columns);
    const auto barsOf = [&](const auto& figureOf) {
        std::vector<FigureBars::Bar> bars;
        for (const DeviceGroup& column : columns) {
            bars.push_back({m_names.at(std::ssize(bars)), figureOf(column.device)});
        }
        return bars;
    };
    const auto withKey = [](std::string_view key) {
        return [key](const Device& device) { return keyFigure(device, key); };
    };
    m_bars[0]->setBars(tr("Memory"), barsOf(memoryFigure));
    m_bars[1]->setBars(tr("Memory bandwidth"), barsOf(withKey("peak_bandwidth_bytes_per_second")));
    m_bars[2]->setBars(tr("Peak rate: %1").arg(qs(rate.label)), barsOf(withKey(rate.key)));
    m_bars[3]->setBars(tr("Shared memory per SM"), barsOf(withKey("shared_per_sm_bytes")));
    m_roofline->setColumns(columns, m_names, rate);
    m_legend->setEntries(legend());
}

std::vector<LegendEntry> ComparisonCharts::legend() const {
    std::vector<LegendEntry> entries;
    for (const QString& name : m_names) {
        entries.push_back({name, seriesColor(static_cast<int>(entries.size()))});
    }
    return entries;
}

void ComparisonCharts::compose(Figure& figure) const {
    std::array<QWidget*, 4> bars{};
    std::ranges::transform(m_bars, bars.begin(),
                           [](const FigureBars* shown) { return shown->forFigure(/*standsAlone=*/false); });
    QLayout* group = figure.isNarrow() ? inColumn({bars[0], bars[1], bars[2], bars[3]}) : inTwoRows(bars);
    figure.addRow({{widgetOf(group), 2}, {m_roofline->forFigure(/*standsAlone=*/false)}});
    auto* names = new LegendView;
    names->setEntries(legend());
    figure.add(names);
}

} // namespace warpfit::ui
