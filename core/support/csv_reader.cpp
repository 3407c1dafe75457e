#include "warpfit/support/csv_reader.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

constexpr int headerSearchLines = 200;

} // namespace

bool CsvSplitter::split(std::string_view line) {
    m_text.clear();
    m_ends.clear();
    return append(line, false);
}

bool CsvSplitter::resume(std::string_view lineEnd, std::string_view line) {
    m_ends.pop_back();
    m_text += lineEnd;
    return append(line, true);
}

bool CsvSplitter::append(std::string_view line, bool isInQuotes) {
    std::size_t length = m_text.size();
    input_limits::check(length + line.size(), input_limits::lineBytes, "bytes in a row");
    m_text.resize(length + line.size());
    char* const out = m_text.data();
    bool mayOpenQuotes = !isInQuotes;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const char c = line[i];
        if (isInQuotes) {
            isInQuotes = c != '"' || line.substr(i).starts_with("\"\"");
            if (isInQuotes) {
                out[length++] = c;
                i += c == '"' ? 1 : 0;
            }
        } else if (c == m_delimiter) {
            m_ends.push_back(length);
            input_limits::check(m_ends.size(), input_limits::columns, "columns");
            mayOpenQuotes = true;
        } else if (c == '"' && mayOpenQuotes) {
            // Spaces before the quote are no part of the cell.
            length = m_ends.empty() ? 0 : m_ends.back();
            isInQuotes = true;
            mayOpenQuotes = false;
        } else {
            out[length++] = c;
            mayOpenQuotes = mayOpenQuotes && c == ' ';
        }
    }
    m_text.resize(length);
    m_ends.push_back(length);
    return !isInQuotes;
}

std::string_view CsvSplitter::operator[](std::size_t column) const {
    if (column >= size()) {
        return {};
    }
    const std::size_t start = column == 0 ? 0 : m_ends[column - 1];
    return std::string_view(m_text).substr(start, m_ends[column] - start);
}

bool CsvSplitter::isBlank() const {
    return trimmed(m_text).empty();
}

std::vector<std::string> CsvSplitter::cells() const {
    std::vector<std::string> all(size());
    for (std::size_t column = 0; column < size(); ++column) {
        all[column] = (*this)[column];
    }
    return all;
}

std::optional<CsvLayout> findCsvHeader(Lines lines, const std::function<bool(std::string_view)>& isKnownColumn) {
    std::optional<CsvLayout> best;
    std::ptrdiff_t mostKnown = 0;
    const Line* line = nullptr;
    while ((line = lines.next()) != nullptr && line->number <= headerSearchLines) {
        // A line that is too long for a row is refused when the rows are read.
        const std::string_view start = line->text.substr(0, input_limits::columns);
        for (const char delimiter : csvDelimiters) {
            CsvSplitter row(delimiter);
            row.split(start);
            if (const auto known = std::ranges::count_if(row.cells(), isKnownColumn); known > mostKnown) {
                mostKnown = known;
                best = {line->number, delimiter, line->text.size() < line->whole.size() ? &Line::text : &Line::whole};
            }
        }
        if (line->end.empty()) {
            break;
        }
    }
    return best;
}

void forEachCsvRow(Lines lines, const CsvLayout& layout, const std::function<void(const CsvSplitter&, int)>& visit) {
    CsvSplitter row(layout.delimiter);
    while (const Line* line = lines.next()) {
        const int first = line->number;
        if (first < layout.headerLine) {
            continue;
        }
        for (bool isWhole = row.split(line->*layout.part); !isWhole;) {
            const std::string end(line->end);
            line = lines.next();
            if (line == nullptr) {
                throw InputError(fmt::format("line {}: a quote is never closed", first));
            }
            isWhole = row.resume(end, line->*layout.part);
        }
        if (!row.isBlank()) {
            visit(row, first);
        }
    }
}

} // namespace warpfit
