#include "warpfit/report/comparison_report.hpp"

#include "warpfit/device/device_text.hpp"
#include "warpfit/report/report.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace warpfit {
namespace {

JsonDocument comparisonJson(std::span<const DeviceGroup> columns, std::span<const ComparisonRow> rows) {
    JsonValue document{{"devices", JsonValue::array()}, {"properties", JsonValue::array()}};
    for (const DeviceGroup& column : columns) {
        std::vector<std::string> members;
        std::ranges::transform(column.members, std::back_inserter(members), &DeviceGroup::Member::label);
        document["devices"].push_back({{"name", orNull(column.device.text("name"))},
                                       {"source", sourceKey(column.device.source())},
                                       {"label", column.label()},
                                       {"count", std::max<std::size_t>(1, members.size())},
                                       {"members", members}});
    }
    for (const ComparisonRow& row : rows) {
        JsonValue values = JsonValue::array();
        JsonValue ratios = JsonValue::array();
        for (std::size_t column = 0; column < columns.size(); ++column) {
            values.push_back(orNull(row.values[column], toJson));
            ratios.push_back(orNull(row.ratios[column]));
        }
        document["properties"].push_back(
            {{"key", row.key}, {"label", row.label}, {"differs", row.differs}, {"values", values}, {"ratios", ratios}});
    }
    return {std::move(document)};
}

/// What sets each smaller group apart from the largest.
std::vector<std::string> oddOnesOut(std::span<const DeviceGroup> groups) {
    std::vector<std::string> lines;
    for (std::size_t i = 1; i < groups.size() && groups[i].gpusPerHost; ++i) {
        lines.push_back(fmt::format("{}: {}", groups[i].label(), describeDifference(groups[i], groups.front())));
    }
    return lines;
}

} // namespace

std::string comparisonCell(const ComparisonRow& row, std::size_t column) {
    const auto ratio = row.ratios.at(column);
    if (!ratio || *ratio == 1) {
        return row.texts.at(column);
    }
    return fmt::format("{} ({}×)", row.texts.at(column), formatDecimal(*ratio, std::abs(*ratio - 1) < 0.005 ? 4 : 2));
}

std::string comparisonSummary(std::span<const ComparisonRow> rows) {
    const auto differing = std::ranges::count_if(rows, &ComparisonRow::differs);
    const auto partial =
        std::ranges::count_if(rows, [](const ComparisonRow& row) { return !row.differs && row.isPartlyUnknown; });
    return fmt::format("Properties: {} different, {} the same{}.", differing, std::ssize(rows) - differing - partial,
                       partial == 0 ? "" : fmt::format(", {} not known for all and otherwise the same", partial));
}

std::string comparisonReport(std::span<const DeviceGroup> columns, bool all, Format format) {
    std::vector<ComparisonRow> rows = compareDevices(columns);
    std::vector<std::string> notes = oddOnesOut(columns);
    notes.insert(notes.begin(), comparisonSummary(rows));
    std::erase_if(rows, [all](const ComparisonRow& row) { return !all && !row.differs; });
    const auto tableOf = [&](const char* title, std::string ComparisonRow::* name, const auto& cellOf) {
        Table table{{title}};
        std::ranges::transform(columns, std::back_inserter(table.header), &DeviceGroup::label);
        for (const ComparisonRow& row : rows) {
            auto& cells = table.rows.emplace_back(1, row.*name);
            for (std::size_t column = 0; column < columns.size(); ++column) {
                cells.push_back(cellOf(row, column));
            }
        }
        return rowsOf(std::move(table));
    };
    const auto rawCell = [](const ComparisonRow& row, std::size_t column) {
        return rawText(row.values[column].value_or(""));
    };
    return reportText(
        {[&](Medium) { return Prose{tableOf("Property", &ComparisonRow::label, comparisonCell), Paragraph{notes}}; },
         [&] { return tableOf("key", &ComparisonRow::key, rawCell); }, [&] { return comparisonJson(columns, rows); }},
        format);
}

Table hostTable(const Host& host) {
    Table table{{"GPU", "Name", "Capability", "Memory", "PCI address"}};
    std::map<std::pair<std::optional<int>, std::optional<int>>, std::string> access;
    std::vector<int> ordinals;
    for (const PeerAccess& peer : host.peers) {
        access[{peer.from, peer.to}] = peer.isPossible ? "yes" : "no";
    }
    for (const Device& device : host.devices) {
        if (const auto ordinal = device.ordinal(); ordinal && !access.empty()) {
            ordinals.push_back(*ordinal);
            table.header.push_back(fmt::format("to {}", *ordinal));
        }
    }
    for (const Device& device : host.devices) {
        const auto bytes =
            device.number(device.get("global_memory_bytes") ? "global_memory_bytes" : "nvml_memory_bytes");
        auto& cells = table.rows.emplace_back(
            std::vector{placeLabel(device), device.name(), device.text("compute_capability").value_or("-"),
                        bytes ? formatBytes(*bytes) : "-", device.text("pci_address").value_or("-")});
        for (const int to : ordinals) {
            const auto found = access.find({device.ordinal(), to});
            cells.push_back(found == access.end() ? "-" : found->second);
        }
    }
    return table;
}

} // namespace warpfit
