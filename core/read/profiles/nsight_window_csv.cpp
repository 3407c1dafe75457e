#include "warpfit/read/profiles/nsight_launches.hpp"
#include "warpfit/read/profiles/printed_figures.hpp"
#include "warpfit/read/readers.hpp"
#include "warpfit/support/csv_reader.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace warpfit {
namespace {

using namespace nsight;

constexpr std::int64_t mostTransposedRows = 1024;
/// The fullest first.
constexpr auto nameHeadings = std::to_array<std::string_view>({"demangled name", "kernel name", "function name"});

std::optional<Metric> metricUnder(const ColumnHeading& heading) {
    return heading.name == "# registers" ? Metric::Registers : metricNamed(heading.name);
}

bool isUsed(std::string_view text) {
    const ColumnHeading heading(text);
    return metricUnder(heading) || heading.name.starts_with(attributePrefix) ||
           std::ranges::count(nameHeadings, heading.name) > 0;
}

/// Without the count of instances, "32 {8}", and the difference from a baseline, "32 (+5.00%)".
std::string_view withoutRemarks(std::string_view value) {
    return trimmed(value.substr(0, std::min(value.find('{'), value.find(" ("))));
}

/// "128, 1, 1" as ncu prints it, in brackets. "1,048,576" is a count, and stays.
std::string asSize(std::string_view value) {
    const bool hasSpaces = contains(value, ", ");
    std::string size(value);
    if (hasSpaces) {
        size = replaced(replaced(replaced(value, ", ", ";"), ",", ""), ".", "");
    }
    const auto parts = split(size, ",;");
    const bool hasThreeSides = parts.size() == 3 && (hasSpaces || parts[1].size() != 3 || parts[2].size() != 3);
    return hasThreeSides && !value.starts_with('(') ? '(' + size + ')' : size;
}

/// The headings of a table, which stand above its launches or beside them.
class Headings {
public:
    void add(std::string_view text) {
        m_all.emplace_back(text);
        m_positions.emplace(m_all.back().name, m_all.size() - 1);
    }
    [[nodiscard]] const std::vector<ColumnHeading>& all() const { return m_all; }
    [[nodiscard]] std::size_t positionOf(std::string_view name) const {
        const auto found = m_positions.find(name);
        return found != m_positions.end() ? found->second : absent;
    }

    /// Other programs' tables have functions and durations too, so it takes a name or unit of the profiler's own.
    [[nodiscard]] bool areTheWindows() const {
        const auto isOwn = [](const ColumnHeading& heading) {
            return heading.unit == "register/thread" || (contains(heading.name, "__") && !heading.unit.empty());
        };
        return std::ranges::any_of(m_all, isOwn) &&
               std::ranges::any_of(nameHeadings, [this](std::string_view name) { return positionOf(name) != absent; });
    }

private:
    std::vector<ColumnHeading> m_all;
    std::map<std::string, std::size_t, std::less<>> m_positions;
};

Headings headingsOf(const CsvSplitter& row) {
    Headings headings;
    for (std::size_t column = 0; column < row.size(); ++column) {
        headings.add(row[column]);
    }
    return headings;
}

class WindowCsvReader {
public:
    WindowCsvReader(const InputFile& input, Sink& sink, char delimiter)
        : m_input(input), m_sink(sink), m_row(delimiter), m_launches(input, sink, Launches::Rows::OneForEachLaunch) {}

    bool read(int headerLine) {
        Lines lines = m_input.lines();
        const Line* line = lines.next();
        while (line != nullptr && line->number < headerLine) {
            line = lines.next();
        }
        if (line == nullptr) {
            return false;
        }
        m_row.split(line->text);
        if (std::ranges::count_if(m_row.cells(), isUsed) > 1) {
            readRows(lines);
        } else {
            readColumns(lines, line);
        }
        if (m_isRecognised && !m_launches.finish()) {
            throw InputError("it holds no launches");
        }
        return m_isRecognised;
    }

private:
    /// Gives one launch's value under the heading at a position; empty for `absent`.
    using Values = std::function<std::string_view(std::size_t)>;

    void readRows(Lines& lines) {
        Headings headings = headingsOf(m_row);
        m_isRecognised = headings.areTheWindows();
        for (const Line* line = nullptr; m_isRecognised && (line = lines.next()) != nullptr;) {
            const bool isWholeRow = m_row.split(line->text);
            if (!isWholeRow || (line->end.empty() && m_row.size() < headings.all().size() && m_row.size() > 1)) {
                m_sink.fail(m_input.name, fmt::format("line {}: it is cut short", line->number));
            } else if (hasNsightWindowCsv(lowerCase(line->text)) && headingsOf(m_row).areTheWindows()) {
                headings = headingsOf(m_row);
            } else {
                addLaunch(headings, [this](std::size_t column) { return m_row[column]; }, line->number);
            }
        }
    }

    void readColumns(Lines& lines, const Line* line) {
        Headings headings;
        std::vector<CsvSplitter> rows;
        int firstLine = line->number;
        for (; line != nullptr; line = lines.next()) {
            if (!isUsed(replaced(line->text.substr(0, line->text.find_first_of(csvDelimiters)), "\"", ""))) {
                continue;
            }
            const bool isWholeRow = m_row.split(line->text);
            // Exports that were joined repeat their headings.
            if (headings.positionOf(ColumnHeading(m_row[0]).name) != absent) {
                addColumns(std::exchange(headings, {}), std::exchange(rows, {}),
                           std::exchange(firstLine, line->number));
            }
            if (isWholeRow && (rows.empty() || !line->end.empty() || m_row.size() >= rows.front().size())) {
                headings.add(m_row[0]);
                rows.push_back(m_row);
                input_limits::check(rows.size(), mostTransposedRows, "device attributes");
            } else if (headings.areTheWindows()) {
                m_sink.fail(m_input.name, fmt::format("line {}: it is cut short", line->number));
            }
        }
        addColumns(headings, rows, firstLine);
    }

    void addColumns(const Headings& headings, const std::vector<CsvSplitter>& rows, int line) {
        if (!headings.areTheWindows()) {
            return;
        }
        m_isRecognised = true;
        for (std::size_t column = 1; column < rows.front().size(); ++column) {
            m_input.onProgress(0);
            addLaunch(headings, [&](std::size_t row) { return row < rows.size() ? rows[row][column] : ""; }, line);
        }
    }

    void addLaunch(const Headings& headings, const Values& valueAt, int line) {
        Metrics metrics;
        std::string& name = metrics[Metric::KernelName].value;
        for (const std::string_view heading : nameHeadings) {
            if (name.empty()) {
                name = trimmed(valueAt(headings.positionOf(heading)));
            }
        }
        if (name.empty()) {
            return;
        }
        metrics[Metric::DeviceName].value = trimmed(valueAt(headings.positionOf("device name")));
        for (std::size_t position = 0; position < headings.all().size(); ++position) {
            const ColumnHeading& heading = headings.all()[position];
            const auto metric = metricUnder(heading);
            std::string value(withoutRemarks(trimmed(valueAt(position))));
            if (metric == Metric::BlockSize || metric == Metric::GridSize) {
                value = asSize(value);
            }
            if (!heading.unit.empty() || contains(heading.name, "__") || metric == Metric::GridSize) {
                m_numbers.learnFrom(value, isWhole(heading.name, heading.unit));
            }
            if (metric && metrics[*metric].value.empty()) {
                metrics[*metric] = {std::move(value), heading.unit};
            }
        }
        const auto attribute = [&](const std::string& key) {
            return withoutRemarks(trimmed(valueAt(headings.positionOf(fmt::format("{}{}", attributePrefix, key)))));
        };
        m_launches.add(metrics, m_numbers, m_launches.readDevice(metrics, attribute, m_numbers), line);
    }

    const InputFile& m_input;
    Sink& m_sink;
    CsvSplitter m_row;
    Launches m_launches;
    LocaleNumbers m_numbers;
    bool m_isRecognised = false;
};

} // namespace

bool hasNsightWindowCsv(std::string_view head) {
    return contains(head, "[register/thread]") || contains(head, "gpu__time_duration.sum [");
}

bool readNsightWindowCsv(const InputFile& input, Sink& sink) {
    const auto layout = findCsvHeader(input.lines(), isUsed);
    return layout && WindowCsvReader(input, sink, layout->delimiter).read(layout->headerLine);
}

} // namespace warpfit
