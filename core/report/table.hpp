#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpfit {

enum class Format : std::uint8_t { Text, Json, Csv, Markdown };

/// "text", "json", "csv" or "markdown". Throws InputError.
Format parseFormat(std::string_view name);

struct Table {
    std::vector<std::string> header; ///< Text leaves out a header whose cells are all empty.
    std::vector<std::vector<std::string>> rows;
};

/// CSV or Markdown, and aligned text for any other format. Cells are always escaped.
std::string formatTable(const Table& table, Format format);

/// Text that Markdown shows as it is.
std::string escapeMarkdown(std::string_view text);

/// A raw number for a cell, or `absent`.
std::string numberCell(std::optional<std::int64_t> number, std::string_view absent = "");

} // namespace warpfit
