#pragma once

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

/// One line, with its line end. Text that a spreadsheet would run as a formula gets a leading apostrophe.
std::string formatCsvRow(std::span<const std::string> cells);

} // namespace warpfit
