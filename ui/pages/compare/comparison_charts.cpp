#include "ui/pages/compare/comparison_charts.hpp"

#include "ui/pages/compare/figure_bars.hpp"
#include "ui/pages/compare/roofline_chart.hpp"
#include "ui/widgets/layouts.hpp"

namespace warpfit::ui {

ComparisonCharts::ComparisonCharts() : m_bars(new FigureBars), m_roofline(new RooflineChart) {
    setLayout(inRow({{m_bars, 62}, {m_roofline, 38}}));
}

void ComparisonCharts::setColumns(std::span<const DeviceGroup> columns, const RateKind& rate) {
    std::vector<Device> devices;
    std::ranges::transform(columns.first(std::min(columns.size(), mostDevices)), std::back_inserter(devices),
                           &DeviceGroup::device);
    m_bars->setDevices(devices, rate);
    m_roofline->setDevices(devices, rate);
}

} // namespace warpfit::ui
