#include "warpfit/report/report.hpp"

#include "warpfit/report/json_rows.hpp"
#include "warpfit/report/renderers.hpp"
#include "warpfit/support/csv.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/parallel.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <sstream>

namespace warpfit {
namespace {

void writeCsv(std::ostream& out, const Report& report) {
    const Rows rows = report.records();
    out << formatCsvRow(rows.header);
    writeInOrder(out, rows.count, [&rows](std::size_t i) { return formatCsvRow(rows.at(i)); });
}

void writeJsonReport(std::ostream& out, const Report& report) {
    writeJson(out, report.json());
}

// clang-format off
constexpr auto allRenderers = std::to_array<Renderer>({
    // format          name        label       extension  write
    {Format::Text,     "text",     "Text",     "txt",     writeText},
    {Format::Json,     "json",     "JSON",     "json",    writeJsonReport},
    {Format::Csv,      "csv",      "CSV",      "csv",     writeCsv},
    {Format::Markdown, "markdown", "Markdown", "md",      writeMarkdown},
});
// clang-format on

Row cellsOf(const JsonValue& values) {
    Row cells;
    cells.reserve(values.size());
    for (const JsonValue& value : values) {
        if (value.is_array()) {
            cells.push_back(joined(cellsOf(value), " "));
        } else if (value.is_string()) {
            cells.push_back(value.get<std::string>());
        } else if (value.is_number_integer()) {
            cells.push_back(std::to_string(value.get<std::int64_t>()));
        } else {
            cells.push_back(value.is_null() ? "" : compactText(value));
        }
    }
    return cells;
}

} // namespace

Rows rowsOf(Table table) {
    const std::size_t count = table.rows.size();
    return {std::move(table.header), count, [rows = std::move(table.rows)](std::size_t i) { return rows[i]; }};
}

Rows rowsOf(const JsonValue& example, std::size_t count, std::function<JsonValue(std::size_t)> at) {
    Rows rows{.count = count, .at = [at = std::move(at)](std::size_t i) { return cellsOf(at(i)); }};
    for (const auto& member : example.items()) {
        rows.header.push_back(member.key());
    }
    return rows;
}

Report withMissing(const Report& report, const std::vector<std::string>& missing) {
    const auto json = [report, missing] {
        JsonDocument document = report.json();
        document.head["complete"] = missing.empty();
        document.head["missing"] = missing;
        return document;
    };
    if (missing.empty()) {
        return {report.prose, report.records, json};
    }
    const auto prose = [report, missing](Medium medium) {
        Prose blocks = report.prose(medium);
        blocks.insert(blocks.begin() + (blocks.empty() ? 0 : 1), List{"Not complete", missing});
        return blocks;
    };
    const auto records = [report] {
        Rows rows = report.records();
        rows.header.emplace_back("complete");
        rows.at = [at = rows.at](std::size_t i) {
            Row row = at(i);
            row.emplace_back("false");
            return row;
        };
        return rows;
    };
    return {prose, records, json};
}

std::span<const Renderer> renderers() {
    return allRenderers;
}

void writeReport(std::ostream& out, const Report& report, Format format) {
    allRenderers.at(static_cast<std::size_t>(format)).write(out, report);
}

std::string reportText(const Report& report, Format format) {
    std::ostringstream text;
    writeReport(text, report, format);
    return std::move(text).str();
}

Format parseFormat(std::string_view name) {
    std::vector<std::string> names;
    for (const Renderer& renderer : allRenderers) {
        if (names.emplace_back(renderer.name) == lowerCase(name)) {
            return renderer.format;
        }
    }
    throw InputError(fmt::format("unknown format {}; choose {}", inQuotes(name), listInWords(names, "or")));
}

std::string formatTable(const Table& table, Format format) {
    const Rows rows{table.header, table.rows.size(), [&table](std::size_t i) { return table.rows[i]; }};
    return reportText({[&rows](Medium) { return Prose{rows}; }, [&rows] { return Rows(rows); }},
                      format == Format::Json ? Format::Text : format);
}

std::string numberCell(std::optional<std::int64_t> number, std::string_view absent) {
    return number ? std::to_string(*number) : std::string(absent);
}

} // namespace warpfit
