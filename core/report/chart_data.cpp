#include "warpfit/report/chart_data.hpp"

#include "warpfit/device/device_text.hpp"
#include "warpfit/report/table.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

namespace warpfit {

std::string curveCsv(std::span<const Scenario> scenarios, Axis axis) {
    Table table{{"scenario", "device", fmt::format("{}_from", axisKey(axis)), fmt::format("{}_to", axisKey(axis)),
                 "blocks_per_sm", "warps_per_sm", "occupancy", "limiters"}};
    for (const Scenario& scenario : scenarios) {
        const auto limits = limitsOf(scenario.device);
        if (!limits) {
            continue;
        }
        for (const Step& step : sweep(*limits, scenario.launch, axis)) {
            table.rows.push_back({scenario.name, labelledName(scenario.device), numberCell(step.first),
                                  numberCell(step.last), numberCell(step.blocksPerSm), numberCell(step.warpsPerSm),
                                  fmt::to_string(step.occupancy), joined(limiterKeys(step.limiters), " ")});
        }
    }
    return formatTable(table, Format::Csv);
}

std::string mapCsv(const Scenario& scenario) {
    Table table{{"device", "threads", "registers_from", "registers_to", "blocks_per_sm", "warps_per_sm", "occupancy",
                 "limiters"}};
    const auto limits = limitsOf(scenario.device);
    const OccupancyMap map = limits ? occupancyMap(*limits, scenario.launch) : OccupancyMap();
    for (const auto& cell : map.cells) {
        table.rows.push_back({labelledName(scenario.device), numberCell(cell.threads), numberCell(cell.firstRegisters),
                              numberCell(cell.lastRegisters), numberCell(cell.blocksPerSm), numberCell(cell.warpsPerSm),
                              fmt::to_string(cell.occupancy), joined(limiterKeys(cell.limiters), " ")});
    }
    return formatTable(table, Format::Csv);
}

} // namespace warpfit
