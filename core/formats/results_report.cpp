#include "warpfit/formats/results_report.hpp"

#include "warpfit/device/catalog.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/formats/analysis_json.hpp"
#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

namespace warpfit {
namespace {

using Row = std::vector<std::string>;

Row operator+(Row left, const Row& right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

Row rawHeader() {
    return {"blocks_per_sm", "warps_per_sm", "occupancy", "limiters", "active_clusters", "waves", "notes"};
}

Row rawCells(const Analysis& analysis) {
    Row codes;
    for (const Note& note : analysis.notes) {
        codes.push_back(note.code);
    }
    const auto& result = analysis.occupancy;
    const Row perSm = result ? Row{std::to_string(result->blocksPerSm), std::to_string(result->warpsPerSm()),
                                   fmt::to_string(result->fraction()), joined(limiterKeys(result->limiters()), " ")}
                             : Row(4);
    return perSm + Row{analysis.clusters ? std::to_string(analysis.clusters->activeClusters) : "",
                       analysis.waves ? fmt::to_string(analysis.waves->exact()) : "", joined(codes, " ")};
}

struct WholeGpuColumns {
    bool clusters = false;
    bool waves = false;

    void include(const Launch& launch) {
        clusters = clusters || launch.cluster;
        waves = waves || launch.grid;
    }
};

Row readableHeader(WholeGpuColumns columns) {
    return Row{"Occupancy", "Blocks", "Warps"} + Row(columns.clusters ? 1 : 0, "Clusters") +
           Row(columns.waves ? 1 : 0, "Waves") + Row{"Limited by"};
}

Row readableCells(const Analysis& analysis, WholeGpuColumns columns) {
    const auto& result = analysis.occupancy;
    const auto& fit = analysis.clusters;
    const bool bound = fit && fit->isUpperBound;
    return Row{headline(analysis), result ? std::to_string(result->blocksPerSm) : "-",
               result ? fmt::format("{} of {}", result->warpsPerSm(), result->maxWarpsPerSm) : "-"} +
           Row(columns.clusters ? 1 : 0, fit ? fmt::format("{}{}", bound ? "≤ " : "", fit->activeClusters) : "-") +
           Row(columns.waves ? 1 : 0,
               analysis.waves ? fmt::format("{}{}", bound ? "≥ " : "", formatDecimal(analysis.waves->exact(), 2))
                              : "-") +
           Row{limitText(analysis)};
}

void writeBatchCsv(std::ostream& out, const Device& device, const Batch& batch) {
    Row header = batch.table.header.cells;
    for (std::string name : rawHeader()) {
        while (std::ranges::count(header, name) > 0) {
            name.insert(0, "warpfit_");
        }
        header.push_back(name);
    }
    out << formatCsvRow(header);
    for (std::size_t i = 0; i < batch.launches.size(); ++i) {
        out << formatCsvRow(batch.table.rows[i].cells + rawCells(analyze(device, batch.launches[i])));
    }
}

std::string changeText(const Analysis& base, const Analysis& other) {
    if (!base.occupancy || !other.occupancy) {
        return "-";
    }
    const double points = 100 * (other.occupancy->fraction() - base.occupancy->fraction());
    return points == 0 ? "same" : fmt::format("{}{} points", points > 0 ? "+" : "", formatDecimal(points, 2));
}

} // namespace

std::string limitText(const Analysis& analysis) {
    if (analysis.occupancy && analysis.canRun() == true) {
        return limiterNames(analysis.occupancy->limiters());
    }
    return analysis.notes.front().message;
}

std::vector<Device> modelledArchitectures() {
    std::vector<Device> devices;
    std::ranges::copy_if(catalogArchitectures(), std::back_inserter(devices),
                         [](const Device& device) { return limitsOf(device).has_value(); });
    return devices;
}

std::string acrossReport(std::span<const Device> devices, const Launch& launch, Format format) {
    if (format == Format::Json) {
        JsonValue results = JsonValue::array();
        for (const Device& device : devices) {
            results.push_back(fullResultJson(device, analyze(device, launch), {}));
        }
        return documentText({{"results", std::move(results)}});
    }
    if (format != Format::Csv) {
        return fmt::format("{}\n\n{}", describe(launch), formatTable(acrossTable(devices, launch), format));
    }
    Table table{{"device", "source", "compute_capability"}};
    Row inputs;
    for (const InputInfo& info : launchInputs()) {
        table.header.emplace_back(info.key);
        inputs.push_back(inputText(launch, info.input));
    }
    table.header = table.header + rawHeader();
    for (const Device& device : devices) {
        const Row identity{device.name(), std::string(sourceKey(device.source())),
                           device.text("compute_capability").value_or("")};
        table.rows.push_back(identity + inputs + rawCells(analyze(device, launch)));
    }
    return formatTable(table, format);
}

Table acrossTable(std::span<const Device> devices, const Launch& launch) {
    WholeGpuColumns columns;
    columns.include(launch);
    Table table{Row{"Device"} + readableHeader(columns)};
    for (const Device& device : devices) {
        const std::string name = device.source() == DeviceSource::Architecture
                                     ? fmt::format("{} {}", device.name(), device.text("architecture").value_or(""))
                                     : shortName(labelledName(device));
        table.rows.push_back(Row{name} + readableCells(analyze(device, launch), columns));
    }
    return table;
}

void writeBatchReport(std::ostream& out, const Device& device, const Batch& batch, Format format) {
    if (format == Format::Csv) {
        writeBatchCsv(out, device, batch);
    } else if (format == Format::Json) {
        // Row by row, since a million results would not fit in memory as one JSON value.
        out << "{\"results\": [";
        for (std::size_t i = 0; i < batch.launches.size(); ++i) {
            out << (i == 0 ? "\n" : ",\n") << compactText(resultJson(device, analyze(device, batch.launches[i])));
        }
        out << "\n]}\n";
    } else {
        WholeGpuColumns columns;
        std::ranges::for_each(batch.launches, [&columns](const Launch& launch) { columns.include(launch); });
        Table table{Row{"Line", "Launch"} + readableHeader(columns)};
        for (std::size_t i = 0; i < batch.launches.size(); ++i) {
            table.rows.push_back(Row{std::to_string(batch.table.rows[i].line), describe(batch.launches[i])} +
                                 readableCells(analyze(device, batch.launches[i]), columns));
        }
        out << formatTable(table, format);
    }
}

Table scenarioDifferences(std::span<const Scenario> scenarios) {
    Table table{{""}};
    WholeGpuColumns columns;
    std::vector<Analysis> analyses;
    for (const Scenario& scenario : scenarios) {
        table.header.push_back(scenario.name);
        columns.include(scenario.launch);
        analyses.push_back(analyze(scenario.device, scenario.launch));
    }
    const auto addIfDifferent = [&](std::string_view label, const auto& cellOf) {
        Row row{std::string(label)};
        std::ranges::transform(scenarios, std::back_inserter(row), cellOf);
        if (std::ranges::count(row.begin() + 1, row.end(), row.back()) != std::ssize(scenarios)) {
            table.rows.push_back(std::move(row));
        }
    };
    addIfDifferent("Device", [](const Scenario& each) { return shortName(labelledName(each.device)); });
    for (const InputInfo& info : launchInputs()) {
        addIfDifferent(info.label, [&info](const Scenario& each) { return readableInput(each.launch, info.input); });
    }
    const std::size_t firstResult = table.rows.size();
    for (const std::string& label : readableHeader(columns) + Row{"Change"}) {
        table.rows.push_back({label});
    }
    for (const Analysis& analysis : analyses) {
        const Row cells = readableCells(analysis, columns) +
                          Row{&analysis == analyses.data() ? "" : changeText(analyses.front(), analysis)};
        for (std::size_t i = 0; i < cells.size(); ++i) {
            table.rows[firstResult + i].push_back(cells[i]);
        }
    }
    return table;
}

} // namespace warpfit
