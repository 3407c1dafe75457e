#include "warpfit/report/readings_csv.hpp"

#include "warpfit/report/table.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

namespace warpfit {

std::string readingsCsv(std::span<const NumberedReading> readings) {
    Table table{{"time"}};
    for (std::size_t i = 0; i < sensorCount; ++i) {
        table.header.emplace_back(infoOf(static_cast<Sensor>(i)).key);
    }
    table.header.emplace_back("throttle_reasons");
    table.header.emplace_back("gpu");
    for (const auto& [gpu, reading] : readings) {
        auto& row = table.rows.emplace_back(1, timeText(reading.time));
        for (const Sensed<double>& sensed : reading.sensors) {
            row.push_back(sensed.value ? fmt::to_string(*sensed.value) : "");
        }
        row.push_back(joined(throttleReasons(reading.throttleMask.value.value_or(0)), "; "));
        row.push_back(std::to_string(gpu));
    }
    return formatTable(table, Format::Csv);
}

} // namespace warpfit
