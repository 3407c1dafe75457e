#include "warpfit/report/results_report.hpp"

#include "warpfit/device/catalog.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/report/analysis_json.hpp"
#include "warpfit/report/json_rows.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

Row operator+(Row left, const Row& right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

/// Those that only some launches have a use for.
struct OptionalColumns {
    bool clusters = false;
    bool waves = false;
    bool range = false;

    void include(const Launch& launch) {
        clusters = clusters || launch.cluster;
        waves = waves || launch.grid;
        range = range || launch.tensorColumns == Launch::unknownColumns;
    }
};

Row rawHeader(OptionalColumns columns) {
    const Row header{"blocks_per_sm", "warps_per_sm", "occupancy", "limiters", "active_clusters", "waves", "notes"};
    return header + (columns.waves ? Row{"reachable_occupancy", "busy_multiprocessors"} : Row()) +
           (columns.range ? Row{"max_blocks_per_sm", "max_occupancy"} : Row());
}

Row rawCells(const Analysis& analysis, OptionalColumns columns) {
    Row codes;
    for (const Note& note : analysis.notes) {
        codes.push_back(note.code);
    }
    const auto& result = analysis.occupancy;
    const Row perSm = result ? Row{std::to_string(result->blocksPerSm), std::to_string(result->warpsPerSm()),
                                   fmt::to_string(result->fraction()), joined(limiterKeys(result->limiters()), " ")}
                             : Row(4);
    Row cells = perSm + Row{analysis.clusters ? std::to_string(analysis.clusters->activeClusters) : "",
                            analysis.waves ? fmt::to_string(analysis.waves->exact()) : "", joined(codes, " ")};
    if (const auto& reach = analysis.reach; columns.waves) {
        cells.push_back(reach ? fmt::to_string(reach->occupancy) : "");
        cells.push_back(reach ? std::to_string(reach->busyMultiprocessors) : "");
    }
    if (columns.range) {
        cells.push_back(result ? std::to_string(result->mostBlocksPerSm()) : "");
        cells.push_back(result ? fmt::to_string(result->highestFraction()) : "");
    }
    return cells;
}

Row readableHeader(OptionalColumns columns) {
    Row header{"Occupancy", "Blocks", "Warps"};
    if (columns.clusters) {
        header.emplace_back("Clusters");
    }
    if (columns.waves) {
        header.emplace_back("Waves");
        header.emplace_back("Idle SMs");
    }
    return header + Row{"Limited by"};
}

Row readableCells(const Analysis& analysis, OptionalColumns columns) {
    const auto result = reachedOccupancy(analysis);
    const auto& fit = analysis.clusters;
    const bool isBound = fit && fit->isUpperBound;
    Row cells{headline(analysis), result ? blocksText(*result) : "-", result ? warpsText(*result) : "-"};
    if (columns.clusters) {
        cells.push_back(fit ? fmt::format("{}{}", isBound ? "≤ " : "", fit->activeClusters) : "-");
    }
    if (columns.waves) {
        cells.push_back(analysis.waves ? (isBound ? "≥ " : "") + formatDecimal(analysis.waves->exact(), 2) : "-");
        const auto& reach = analysis.reach;
        cells.push_back(reach ? std::to_string(reach->multiprocessors - reach->busyMultiprocessors) : "-");
    }
    return cells + Row{limitText(analysis)};
}

std::string changeText(const Analysis& base, const Analysis& other) {
    if (!base.occupancy || !other.occupancy || base.occupancy->isRange() || other.occupancy->isRange()) {
        return "-";
    }
    const double points = 100 * ((other.reach ? other.reach->occupancy : other.occupancy->fraction()) -
                                 (base.reach ? base.reach->occupancy : base.occupancy->fraction()));
    return points == 0 ? "same" : fmt::format("{}{} points", points > 0 ? "+" : "", formatDecimal(points, 2));
}

} // namespace

std::string limitText(const Analysis& analysis) {
    if (analysis.occupancy && analysis.canRun() == true) {
        return describeLimit(analysis);
    }
    return analysis.notes.front().message;
}

std::vector<Device> modelledArchitectures() {
    std::vector<Device> devices;
    std::ranges::copy_if(catalogArchitectures(), std::back_inserter(devices),
                         [](const Device& device) { return limitsOf(device).has_value(); });
    return devices;
}

Rows acrossRecords(std::span<const Device> devices, const Launch& launch) {
    Table table{{"device", "source", "compute_capability"}};
    Row inputs;
    for (const InputInfo& info : launchInputs()) {
        if (info.input != Input::TensorColumns) {
            table.header.emplace_back(info.key);
            inputs.push_back(inputText(launch, info.input));
        }
    }
    OptionalColumns columns;
    columns.include(launch);
    table.header = table.header + rawHeader(columns);
    // It comes last, so that the released columns keep their places.
    Row tensorCell;
    if (launch.tensorColumns) {
        table.header.emplace_back(infoOf(Input::TensorColumns).key);
        tensorCell.push_back(inputText(launch, Input::TensorColumns));
    }
    for (const Device& device : devices) {
        const Row identity{device.name(), std::string(sourceKey(device.source())),
                           device.text("compute_capability").value_or("")};
        table.rows.push_back(identity + inputs + rawCells(analyze(device, launch), columns) + tensorCell);
    }
    return rowsOf(std::move(table));
}

Report acrossReport(const std::vector<Device>& devices, const Launch& launch) {
    const auto jsonAt = [=](std::size_t i) { return fullResultJson(devices[i], analyze(devices[i], launch), {}); };
    return {[=](Medium) { return Prose{Paragraph{{describe(launch)}}, rowsOf(acrossTable(devices, launch))}; },
            [=] { return acrossRecords(devices, launch); },
            [jsonAt, count = devices.size()] { return JsonDocument{.lists = {{"results", count, jsonAt}}}; }};
}

std::string nameInAcrossTable(const Device& device) {
    return device.source() == DeviceSource::Architecture
               ? fmt::format("{} {}", device.name(), device.text("architecture").value_or(""))
               : shortName(labelledName(device));
}

Table acrossTable(std::span<const Device> devices, const Launch& launch) {
    return acrossTable(devices, std::vector<Launch>(devices.size(), launch));
}

Table acrossTable(std::span<const Device> devices, std::span<const Launch> launches) {
    OptionalColumns columns;
    std::ranges::for_each(launches, [&columns](const Launch& launch) { columns.include(launch); });
    Table table{Row{"Device"} + readableHeader(columns)};
    for (std::size_t i = 0; i < devices.size(); ++i) {
        table.rows.push_back(Row{nameInAcrossTable(devices[i])} +
                             readableCells(analyze(devices[i], launches[i]), columns));
    }
    return table;
}

Report batchReport(const Device& device, Batch batch) {
    const auto kept = std::make_shared<const Batch>(std::move(batch));
    const std::size_t count = kept->launches.size();
    const auto analysisAt = [=](std::size_t i) { return analyze(device, kept->launches[i]); };
    OptionalColumns columns;
    std::ranges::for_each(kept->launches, [&columns](const Launch& launch) { columns.include(launch); });
    const auto prose = [=](Medium) {
        return Prose{Rows{Row{"Line", "Launch"} + readableHeader(columns), count, [=](std::size_t i) {
                              return Row{std::to_string(kept->table.rows[i].line), describe(kept->launches[i])} +
                                     readableCells(analysisAt(i), columns);
                          }}};
    };
    const auto records = [=] {
        Row header = kept->table.header.cells;
        for (std::string name : rawHeader(columns)) {
            while (std::ranges::count(header, name) > 0) {
                name.insert(0, "warpfit_");
            }
            header.push_back(name);
        }
        return Rows{header, count,
                    [=](std::size_t i) { return kept->table.rows[i].cells + rawCells(analysisAt(i), columns); }};
    };
    const auto jsonAt = [=](std::size_t i) { return resultJson(device, analysisAt(i)); };
    return {prose, records, [=] { return JsonDocument{.lists = {{"results", count, jsonAt}}}; }};
}

Table scenarioDifferences(std::span<const Scenario> scenarios) {
    Table table{{""}};
    OptionalColumns columns;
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
