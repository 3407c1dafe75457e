#include "warpfit/support/csv.hpp"

#include "warpfit/support/csv_reader.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <charconv>

namespace warpfit {
namespace {

bool wouldRunAsFormula(const std::string& cell) {
    if (cell.empty() || !contains("=+-@\t\r", std::string_view(cell).substr(0, 1))) {
        return false;
    }
    double number = 0;
    const char* end = cell.data() + cell.size();
    return cell != "-" && std::from_chars(cell.data(), end, number).ptr != end;
}

} // namespace

std::vector<CsvRow> parseCsv(std::string_view text, char delimiter) {
    std::vector<CsvRow> rows;
    forEachCsvRow(Lines(streamOf(text)), {.delimiter = delimiter},
                  [&rows](const CsvSplitter& row, int line) { rows.push_back({line, row.cells()}); });
    return rows;
}

std::string formatCsvRow(std::span<const std::string> cells) {
    std::string line;
    for (const std::string& given : cells) {
        std::string cell = printable(given, "\t\n");
        if (wouldRunAsFormula(cell)) {
            cell.insert(cell.begin(), '\'');
        }
        if (&given != cells.data()) {
            line += ',';
        }
        const bool needsQuotes =
            std::ranges::any_of(",;\t\"\n", [&cell](char c) { return cell.find(c) < cell.size(); });
        line += needsQuotes ? '"' + replaced(cell, "\"", "\"\"") + '"' : cell;
    }
    return line + '\n';
}

} // namespace warpfit
