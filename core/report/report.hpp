#pragma once

#include "warpfit/report/table.hpp"

#include <functional>
#include <iosfwd>
#include <span>
#include <variant>

// A report is described once, in these terms, and each format has one renderer.
namespace warpfit {

struct JsonDocument;

using Row = std::vector<std::string>;

/// A table whose rows are made as they are written, so that it is never in memory whole. Any thread may call `at`.
struct Rows {
    Row header; ///< Text leaves out a header whose cells are all empty.
    std::size_t count = 0;
    std::function<Row(std::size_t)> at;
};

Rows rowsOf(Table table);

struct Heading {
    std::string text;
};

struct Paragraph {
    std::vector<std::string> lines;
    std::string lead; ///< Stressed, at the start of the first line.
};

struct List {
    std::string title;
    std::vector<std::string> items;
};

/// Lines that are already laid out and safe for a terminal.
struct Preformatted {
    std::string text;
};

using Prose = std::vector<std::variant<Heading, Paragraph, List, Preformatted, Rows>>;

/// Where prose is read. A page, such as a comment on a pull request, has headings and little room.
enum class Medium : std::uint8_t { Terminal, Page };

/// Only the view that a format needs is worked out. It keeps what it shows, so any thread may write it at any time.
struct Report {
    std::function<Prose(Medium)> prose;
    std::function<Rows()> records;
    std::function<JsonDocument()> json;
};

/// Says in each format whether the report is of all its input. `missing` has a message for each part that is not in it.
Report withMissing(const Report& report, const std::vector<std::string>& missing);

/// Text and Markdown list so many of a profile's kernels, unless they are asked for another number.
inline constexpr std::size_t usualTopKernels = 15;

struct Renderer {
    Format format;
    std::string_view name; ///< For --format.
    std::string_view label;
    std::string_view extension;
    void (*write)(std::ostream&, const Report&);
};

std::span<const Renderer> renderers();

void writeReport(std::ostream& out, const Report& report, Format format);
std::string reportText(const Report& report, Format format);

} // namespace warpfit
