#include "warpfit/report/comparison_report.hpp"

#include "warpfit/device/device_text.hpp"
#include "warpfit/report/json_rows.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

namespace warpfit {
namespace {

struct OriginMark {
    Origin origin;
    std::string_view mark;
    std::string_view meaning;
};

constexpr auto originMarks = std::to_array<OriginMark>({
    {Origin::DataSheet, "†", "From a data sheet: a published peak, not a measurement."},
    {Origin::Catalog, "‡", "From the catalog's board of that name."},
});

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
        JsonValue origins = JsonValue::array();
        for (std::size_t column = 0; column < columns.size(); ++column) {
            values.push_back(orNull(row.values[column], toJson));
            ratios.push_back(orNull(row.ratios[column]));
            origins.push_back(orNull(row.origins[column], [](Origin origin) { return JsonValue(originKey(origin)); }));
        }
        document["properties"].push_back({{"key", row.key},
                                          {"label", row.label},
                                          {"differs", row.differs},
                                          {"values", values},
                                          {"ratios", ratios},
                                          {"origins", origins}});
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
    // A source can run to several addresses, which would push the other columns out of sight.
    constexpr std::size_t mostSourceBytes = 40;
    std::string text =
        row.key == "figures_source" ? shortened(row.texts.at(column), mostSourceBytes) : row.texts.at(column);
    for (const OriginMark& each : originMarks) {
        if (column < row.origins.size() && row.origins[column] == each.origin) {
            text += fmt::format(" {}", each.mark);
        }
    }
    if (const double ratio = row.ratios.at(column).value_or(1); ratio != 1 && ratio != 0) {
        text += fmt::format(" ({}×)", formatDecimal(ratio, std::abs(ratio - 1) < 0.005 ? 4 : 2));
    }
    return text;
}

std::string comparisonLegend(std::span<const ComparisonRow> rows) {
    std::vector<std::string> parts;
    for (const OriginMark& each : originMarks) {
        const auto isMarked = [&each](const ComparisonRow& row) {
            return std::ranges::count(row.origins, std::optional(each.origin)) > 0;
        };
        if (std::ranges::any_of(rows, isMarked)) {
            parts.push_back(fmt::format("{} {}", each.mark, each.meaning));
        }
    }
    return joined(parts, " ");
}

std::string comparisonSummary(std::span<const ComparisonRow> rows) {
    const auto differing = std::ranges::count_if(rows, &ComparisonRow::differs);
    const auto partial =
        std::ranges::count_if(rows, [](const ComparisonRow& row) { return !row.differs && row.isPartlyUnknown; });
    return fmt::format("Properties: {} different, {} the same{}.", differing, std::ssize(rows) - differing - partial,
                       partial == 0 ? "" : fmt::format(", {} not known for all and otherwise the same", partial));
}

Report comparisonReport(std::span<const DeviceGroup> columns, bool all) {
    return filteredComparisonReport(columns, [all](const ComparisonRow& row) { return all || row.differs; });
}

Report filteredComparisonReport(std::span<const DeviceGroup> columns,
                                const std::function<bool(const ComparisonRow&)>& keeps) {
    std::vector<ComparisonRow> rows = compareDevices(columns);
    std::vector<std::string> notes = oddOnesOut(columns);
    notes.insert(notes.begin(), comparisonSummary(rows));
    std::erase_if(rows, std::not_fn(keeps));
    if (std::string legend = comparisonLegend(rows); !legend.empty()) {
        notes.insert(notes.begin(), std::move(legend));
    }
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
    return {[table = tableOf("Property", &ComparisonRow::label, comparisonCell), notes](Medium) {
                return Prose{table, Paragraph{notes}};
            },
            [records = tableOf("key", &ComparisonRow::key, rawCell)] { return records; },
            [json = comparisonJson(columns, rows)] { return json; }};
}

} // namespace warpfit
