#pragma once

#include "warpfit/support/csv.hpp"
#include "warpfit/support/lines.hpp"

#include <optional>

namespace warpfit {

inline constexpr std::string_view csvDelimiters = ",;\t|";

/// Splits RFC 4180 rows into cells, a line at a time. Throws InputError past the limits on a row.
class CsvSplitter {
public:
    explicit CsvSplitter(char delimiter) : m_delimiter(delimiter) {}

    /// Starts a row. False if a quote is still open at the end of the line.
    bool split(std::string_view line);
    /// Goes on with such a row.
    bool resume(std::string_view lineEnd, std::string_view line);

    [[nodiscard]] std::size_t size() const { return m_ends.size(); }
    /// Empty past the last cell.
    [[nodiscard]] std::string_view operator[](std::size_t column) const;
    [[nodiscard]] bool isBlank() const;
    [[nodiscard]] std::vector<std::string> cells() const;

private:
    bool append(std::string_view line, bool isInQuotes);

    char m_delimiter;
    std::string m_text;
    std::vector<std::size_t> m_ends;
};

/// Where a table's header is, and how its rows are written.
struct CsvLayout {
    int headerLine = 0;
    char delimiter = ',';
    std::string_view Line::* part = &Line::raw; ///< Prefixes come off the rows only if the header has one.
};

/// The early line with the most known columns; absent if no line has one.
std::optional<CsvLayout> findCsvHeader(Lines lines, const std::function<bool(std::string_view)>& isKnownColumn);

/// Visits the header and each row below it that is not blank, with its line. Throws InputError for an unclosed quote.
void forEachCsvRow(Lines lines, const CsvLayout& layout, const std::function<void(const CsvSplitter&, int)>& visit);

} // namespace warpfit
