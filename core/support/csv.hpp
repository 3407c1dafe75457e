#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpfit {

struct CsvRow {
    int line = 0; ///< Where the row starts in the file, from 1.
    std::vector<std::string> cells;
};

struct CsvTable {
    CsvRow header;
    std::vector<CsvRow> rows;
};

/// RFC 4180 rows, without those whose cells are all blank. Throws InputError for an unclosed quote.
std::vector<CsvRow> parseCsv(std::string_view text, char delimiter = ',');

/// Finds a table as spreadsheets save it: below any title rows, and separated by commas, semicolons, tabs
/// or bars. The header is the early row with the most known columns; it is empty if no row has one.
CsvTable findCsvTable(std::string_view text, const std::function<bool(std::string_view)>& isKnownColumn);

/// One line, with its line end. Text that a spreadsheet would run as a formula gets a leading apostrophe.
std::string formatCsvRow(std::span<const std::string> cells);

} // namespace warpfit
