#include "warpfit/formats/table.hpp"

#include "warpfit/support/csv.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

using Row = std::vector<std::string>;

// One very long cell should not push every other row's columns apart.
constexpr std::size_t widestAlignedCell = 64;

std::string alignedText(const Table& table) {
    std::vector<std::size_t> widths(table.header.size());
    const auto measure = [&widths](const Row& row) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], std::min(characterCount(row[i]), widestAlignedCell));
        }
    };
    measure(table.header);
    std::ranges::for_each(table.rows, measure);

    std::string text;
    const auto print = [&](const Row& row) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            line += singleLine(row[i]);
            line.append(2 + widths[i] - std::min(widths[i], characterCount(row[i])), ' ');
        }
        line.erase(line.find_last_not_of(' ') + 1);
        text += line.empty() ? line : line + '\n';
    };
    print(table.header);
    std::ranges::for_each(table.rows, print);
    return text;
}

std::string markdownRow(const Row& row) {
    std::string line = "|";
    for (const std::string& cell : row) {
        line += fmt::format(" {} |", escapeMarkdown(cell));
    }
    return line + '\n';
}

bool isLetterOrDigit(char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

} // namespace

Format parseFormat(std::string_view name) {
    for (const auto& [known, format] : {std::pair{"text", Format::Text}, std::pair{"json", Format::Json},
                                        std::pair{"csv", Format::Csv}, std::pair{"markdown", Format::Markdown}}) {
        if (lowerCase(name) == known) {
            return format;
        }
    }
    throw InputError(fmt::format("unknown format {}; choose text, json, csv or markdown", inQuotes(name)));
}

std::string formatTable(const Table& table, Format format) {
    if (format != Format::Csv && format != Format::Markdown) {
        return alignedText(table);
    }
    const bool csv = format == Format::Csv;
    std::string text =
        csv ? formatCsvRow(table.header) : markdownRow(table.header) + markdownRow(Row(table.header.size(), "---"));
    for (const Row& row : table.rows) {
        text += csv ? formatCsvRow(row) : markdownRow(row);
    }
    return text;
}

std::string escapeMarkdown(std::string_view text) {
    const std::string line = singleLine(text);
    std::string escaped;
    for (std::size_t i = 0; i < line.size(); ++i) {
        // An underscore inside a word is plain text, and names are easier to read without the escape.
        const bool insideWord = i > 0 && isLetterOrDigit(line[i - 1]) && isLetterOrDigit(line[i + 1]);
        if (contains("\\`*[]<>|&~$#", std::string_view(line).substr(i, 1)) || (line[i] == '_' && !insideWord)) {
            escaped += '\\';
        }
        escaped += line[i];
    }
    return escaped;
}

std::string numberCell(std::optional<std::int64_t> number, std::string_view absent) {
    return number ? std::to_string(*number) : std::string(absent);
}

} // namespace warpfit
