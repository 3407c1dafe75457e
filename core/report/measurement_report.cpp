#include "warpfit/report/measurement_report.hpp"

#include "warpfit/device/device_text.hpp"
#include "warpfit/report/json_rows.hpp"
#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warpfit {
namespace {

std::string_view shortKey(std::string_view key) {
    return key.substr(key.find('_') + 1);
}

JsonDocument reportJson(const Device& device, const Measurements& measured, const std::vector<std::string>& notes) {
    JsonValue rates = JsonValue::object();
    for (const MeasuredRate& rate : measuredRates(device)) {
        rates[std::string(shortKey(rate.property->key))] = {{"measured", rate.value}, {"peak", orNull(rate.peak)}};
    }
    JsonValue curves = JsonValue::array();
    for (const auto& [bytes, curve] : measured.bandwidthByWarps) {
        for (const auto& [warps, gigabytes] : curve) {
            curves.push_back({{"bytes_in_flight", bytes},
                              {"warps_per_sm", warps},
                              {"bytes_per_second", std::llround(gigabytes * 1e9)}});
        }
    }
    return {JsonValue{{"device", device.name()},
                      {"sm_groups", measured.smGroups.empty() ? JsonValue() : JsonValue(measured.smGroups)},
                      {"rates", rates},
                      {"fp32_clock_khz", orNull(device.number("measured_fp32_clock_khz"))},
                      {"fp64_clock_khz", orNull(device.number("measured_fp64_clock_khz"))},
                      {"bandwidth_by_warps", curves},
                      {"notes", notes}}};
}

Rows reportRecords(const Device& device, const Measurements& measured) {
    Table table{{"key", "measured", "peak"}};
    for (const MeasuredRate& rate : measuredRates(device)) {
        table.rows.push_back(
            {std::string(shortKey(rate.property->key)), numberCell(rate.value), numberCell(rate.peak)});
    }
    for (const auto& [bytes, curve] : measured.bandwidthByWarps) {
        for (const auto& [warps, gigabytes] : curve) {
            table.rows.push_back({fmt::format("copy_{}_bytes_{}_warps_bytes_per_second", bytes, warps),
                                  numberCell(std::llround(gigabytes * 1e9)),
                                  numberCell(device.number("peak_bandwidth_bytes_per_second"))});
        }
    }
    table.rows.push_back({"sm_groups", fmt::format("{}", fmt::join(measured.smGroups, " ")), ""});
    return rowsOf(std::move(table));
}

Table curveTable(const Measurements& measured) {
    Table table{{"Warps per SM"}};
    std::map<int, std::vector<std::string>> cellsByWarps;
    for (const auto& [bytes, curve] : measured.bandwidthByWarps) {
        table.header.push_back(fmt::format("{} B", bytes));
        for (const auto& [warps, gigabytes] : curve) {
            cellsByWarps[warps].push_back(formatDecimal(gigabytes, 0));
        }
    }
    for (auto& [warps, cells] : cellsByWarps) {
        cells.insert(cells.begin(), numberCell(warps));
        table.rows.push_back(cells);
    }
    return table;
}

} // namespace

Table ratesTable(const Device& device) {
    Table table{{"Rate", "Measured", "Peak", "Share"}};
    for (const auto& [property, value, peak] : measuredRates(device)) {
        table.rows.push_back(
            {std::string(property->label), readableText(*property, value), peak ? readableText(*property, *peak) : "-",
             peak ? fmt::format("{:.0f} %", 100 * static_cast<double>(value) / static_cast<double>(*peak)) : "-"});
    }
    return table;
}

Report measurementReport(const Device& device, const std::vector<std::string>& notes) {
    const Measurements measured = Measurements::of(device);
    const auto prose = [=](Medium) {
        Prose blocks{Paragraph{{labelledName(device)}}, rowsOf(ratesTable(device))};
        if (const auto clock = device.number("measured_fp32_clock_khz")) {
            blocks.emplace_back(Paragraph{{fmt::format(
                "Arithmetic peaks are at the observed clock, {} MHz for FP32. Copies count reads and writes.",
                *clock / 1000)}});
        }
        if (!measured.smGroups.empty()) {
            blocks.emplace_back(
                Paragraph{{fmt::format("SM groups for clusters: {}", fmt::join(measured.smGroups, ", "))}});
        }
        blocks.insert(blocks.end(),
                      {Paragraph{{"Copy bandwidth in GB/s, by the bytes that each thread has in flight:"}},
                       rowsOf(curveTable(measured)), Paragraph{notes}});
        return blocks;
    };
    return {prose, [=] { return reportRecords(device, measured); },
            [=] { return reportJson(device, measured, notes); }};
}

} // namespace warpfit
