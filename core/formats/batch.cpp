#include "warpfit/formats/batch.hpp"

#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

constexpr std::int64_t largestBatchBytes = 64 * mebibyte;
constexpr std::size_t mostColumns = 1024;
constexpr std::size_t mostCells = 20'000'000;
constexpr std::ptrdiff_t mostLines = 2'000'000;

struct Column {
    std::size_t position;
    Input input;
};

std::vector<std::string> inputKeys() {
    std::vector<std::string> keys;
    for (const InputInfo& info : launchInputs()) {
        keys.emplace_back(info.key);
    }
    return keys;
}

/// A heading matches an input's key or option, whatever its case and punctuation.
std::optional<Input> inputOfHeading(std::string_view heading) {
    const auto words = [](std::string_view text) {
        return fmt::format("{}", fmt::join(split(lowerCase(text), " \t_-()#\u00A0"), ""));
    };
    const std::string wanted = words(heading);
    for (const InputInfo& info : launchInputs()) {
        if (wanted == words(info.key) || wanted == words(info.option)) {
            return info.input;
        }
    }
    return std::nullopt;
}

std::vector<Column> inputColumns(const CsvRow& header, std::vector<std::string>& warnings) {
    std::vector<Column> columns;
    std::vector<std::string> ignored;
    for (std::size_t position = 0; position < header.cells.size(); ++position) {
        const auto input = inputOfHeading(header.cells[position]);
        if (input && std::ranges::count(columns, *input, &Column::input) > 0) {
            throw InputError(fmt::format("line {}: there are two {} columns", header.line, infoOf(*input).key));
        }
        if (input) {
            columns.push_back({position, *input});
        } else if (!trimmed(header.cells[position]).empty()) {
            ignored.push_back(inQuotes(header.cells[position]));
        }
    }
    if (columns.empty()) {
        throw InputError(fmt::format("no header row names any of the columns {}", listInWords(inputKeys(), "or")));
    }
    // A misspelt heading would otherwise give plausible results for the default.
    if (!ignored.empty()) {
        warnings.push_back(fmt::format("Not inputs, so not used: {}.", listInWords(ignored)));
    }
    return columns;
}

void fitToHeader(CsvRow& row, std::size_t width) {
    const auto extra = std::span(row.cells).subspan(std::min(width, row.cells.size()));
    if (!std::ranges::all_of(extra, [](const std::string& cell) { return trimmed(cell).empty(); })) {
        throw InputError(fmt::format("line {}: {} cells under a header of {}; quote cells that hold the separator",
                                     row.line, row.cells.size(), width));
    }
    row.cells.resize(width);
}

Launch readLaunch(const CsvRow& row, const std::vector<Column>& columns, Launch launch) {
    for (const auto& [position, input] : columns) {
        try {
            if (!trimmed(row.cells[position]).empty()) {
                parseInput(launch, input, row.cells[position]);
            }
        } catch (const InputError& error) {
            throw InputError(fmt::format("line {}, {}: {}", row.line, infoOf(input).key, error.what()));
        }
    }
    return launch;
}

} // namespace

Batch readBatch(std::string_view text, const Launch& defaults) {
    if (std::ranges::count(text, '\n') > mostLines) {
        throw InputError(fmt::format("it has more than the limit of {} lines", formatCount(mostLines)));
    }
    if (contains(text, std::string_view("\0", 1))) {
        throw InputError("it is not UTF-8 text; save it as CSV in UTF-8");
    }
    Batch batch{.table = findCsvTable(text, [](std::string_view cell) { return inputOfHeading(cell).has_value(); })};
    const CsvRow& header = batch.table.header;
    if (header.cells.size() > mostColumns || header.cells.size() * batch.table.rows.size() > mostCells) {
        throw InputError(fmt::format("it has more than the limit of {} columns or {} cells", formatCount(mostColumns),
                                     formatCount(mostCells)));
    }
    const std::vector<Column> columns = inputColumns(header, batch.warnings);
    if (contains(text, "\uFFFD")) {
        batch.warnings.emplace_back("Some characters are not UTF-8 and were replaced; save the file as UTF-8.");
    }
    // Joined files repeat their header, notes are often typed between rows, and a paste may end in a Markdown fence.
    std::erase_if(batch.table.rows, [&header](const CsvRow& row) {
        return row.cells == header.cells ||
               (row.cells.size() == 1 && (row.cells.front().starts_with('#') || row.cells.front() == "```"));
    });
    for (CsvRow& row : batch.table.rows) {
        fitToHeader(row, header.cells.size());
        batch.launches.push_back(readLaunch(row, columns, defaults));
    }
    return batch;
}

Batch openBatch(const std::filesystem::path& path, const Launch& defaults) {
    const std::string text = decodeText(readFile(path, largestBatchBytes));
    try {
        return readBatch(text, defaults);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", displayName(path), error.what()));
    }
}

} // namespace warpfit
