#include "warpfit/support/csv.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>

namespace warpfit {
namespace {

constexpr int headerSearchLines = 200;

class CsvReader {
public:
    CsvReader(std::string_view text, char delimiter) : m_rest(text), m_delimiter(delimiter) {}

    [[nodiscard]] bool atEnd() const { return m_rest.empty(); }

    CsvRow readRow() {
        CsvRow row{.line = m_line};
        row.cells.push_back(readCell());
        while (skip(m_delimiter)) {
            row.cells.push_back(readCell());
        }
        skip('\r');
        skip('\n');
        ++m_line;
        return row;
    }

    std::vector<CsvRow> readAll() {
        std::vector<CsvRow> rows;
        while (!atEnd()) {
            CsvRow row = readRow();
            if (!std::ranges::all_of(row.cells, [](const auto& cell) { return trimmed(cell).empty(); })) {
                rows.push_back(std::move(row));
            }
        }
        if (m_unclosedQuoteLine) {
            throw InputError(fmt::format("line {}: a quote is never closed", *m_unclosedQuoteLine));
        }
        return rows;
    }

private:
    bool skip(char wanted) {
        const bool found = m_rest.starts_with(wanted);
        m_rest.remove_prefix(found ? 1 : 0);
        return found;
    }

    std::string_view take(std::size_t count) {
        const auto taken = m_rest.substr(0, count);
        m_rest.remove_prefix(taken.size());
        return taken;
    }

    std::string readCell() {
        std::string cell;
        const auto start = m_rest.find_first_not_of(' ');
        if (start != std::string_view::npos && m_rest[start] == '"') {
            take(start + 1);
            cell = readQuoted();
        }
        const auto end =
            std::ranges::find_if(m_rest, [this](char c) { return c == m_delimiter || c == '\n' || c == '\r'; });
        return cell.append(take(end - m_rest.begin()));
    }

    std::string readQuoted() {
        std::string text(take(m_rest.find('"')));
        while (m_rest.starts_with("\"\"")) {
            text += take(2).front();
            text += take(m_rest.find('"'));
        }
        if (!skip('"')) {
            m_unclosedQuoteLine = m_line;
        }
        m_line += static_cast<int>(std::ranges::count(text, '\n'));
        return text;
    }

    std::string_view m_rest;
    char m_delimiter;
    int m_line = 1;
    std::optional<int> m_unclosedQuoteLine;
};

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
    return CsvReader(text, delimiter).readAll();
}

CsvTable findCsvTable(std::string_view text, const std::function<bool(std::string_view)>& isKnownColumn) {
    CsvTable table;
    std::optional<CsvReader> body;
    std::ptrdiff_t mostKnown = 0;
    for (const char delimiter : {',', ';', '\t', '|'}) {
        CsvReader reader(text, delimiter);
        for (int line = 0; line < headerSearchLines && !reader.atEnd(); ++line) {
            CsvRow row = reader.readRow();
            const auto known = std::ranges::count_if(row.cells, isKnownColumn);
            if (known > mostKnown) {
                mostKnown = known;
                table.header = std::move(row);
                body = reader;
            }
        }
    }
    if (body) {
        table.rows = body->readAll();
    }
    return table;
}

std::string formatCsvRow(std::span<const std::string> cells) {
    std::string line;
    for (const std::string& cell : cells) {
        const bool needsQuotes = cell.find_first_of(",;\t\"\r\n") != std::string::npos;
        line += &cell == cells.data() ? "" : ",";
        line += needsQuotes ? "\"" : "";
        line += wouldRunAsFormula(cell) ? "'" : "";
        for (const char c : cell) {
            line.append(c == '"' ? 2 : 1, c);
        }
        line += needsQuotes ? "\"" : "";
    }
    return line + '\n';
}

} // namespace warpfit
