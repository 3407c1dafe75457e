#include "warpfit/read/profiles/nsight_launches.hpp"
#include "warpfit/read/profiles/printed_figures.hpp"
#include "warpfit/read/profiles/refusal.hpp"
#include "warpfit/read/readers.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

namespace warpfit {
namespace {

using namespace nsight;

constexpr std::size_t longestRowBytes = 256;
constexpr std::size_t mostAttributes = 1024;
constexpr std::int64_t mostSummarisedCalls = 1'000'000;

struct PrintedLaunch {
    int line = 0;
    std::optional<std::int64_t> summarisedCalls;
    Metrics metrics;
    std::set<std::string> labels;
    std::map<std::string, std::string, std::less<>> attributes;
    bool followsDeviceName = false;

    [[nodiscard]] bool hasHeader() const { return !metrics[Metric::KernelName].value.empty(); }
};

bool startsWithDigit(std::string_view word) {
    return !word.empty() && word.front() >= '0' && word.front() <= '9';
}

/// Takes one of the fields that follow a kernel's name. False for anything else, which is then part of the name.
bool readHeaderField(std::string_view field, PrintedLaunch& launch) {
    const auto space = field.rfind(' ');
    const std::string_view label = field.substr(0, space);
    const std::string_view value = field.substr(space + 1);
    if (space == absent || contains(field, ")") || contains(field, ">")) {
        return false;
    }
    if (label == "Invocations" || value == "invocations") {
        launch.summarisedCalls = toInteger(replaced(label == "Invocations" ? value : label, ",", ""));
    } else if (const auto metric = metricNamed(lowerCase(label))) {
        launch.metrics[*metric].value = value;
    } else {
        const bool isDate = startsWithDigit(label) && contains(value, ":");
        return isDate || label.ends_with("Context") || label == "Stream";
    }
    return true;
}

/// "k(int) (8, 1, 1)x(256, 1, 1), Context 1, Stream 7, Device 0, CC 9.0". Older versions print no sizes, and may
/// print a date. A summary ends in "Invocations 2".
std::optional<PrintedLaunch> launchUnder(std::string_view text) {
    const bool isLaunch = contains(text, ", Context ") && contains(text, ", Stream ");
    if (!isLaunch && !contains(text, "nvocations")) {
        return std::nullopt;
    }
    PrintedLaunch launch;
    for (auto at = text.rfind(", "); at != absent && readHeaderField(text.substr(at + 2), launch);
         at = text.rfind(", ")) {
        text = text.substr(0, at);
    }
    if (text.empty() || contains(text, ", Context ") || (!isLaunch && !launch.summarisedCalls)) {
        return std::nullopt;
    }
    const auto times = text.rfind(")x(");
    if (const auto sizes = text.rfind(" (", times); times != absent && sizes != absent) {
        launch.metrics[Metric::GridSize].value = text.substr(sizes + 1, times - sizes);
        launch.metrics[Metric::BlockSize].value = text.substr(times + 2);
        text = text.substr(0, sizes);
    }
    launch.metrics[Metric::KernelName].value = text;
    return launch;
}

bool isUnit(std::string_view word) {
    constexpr auto others = std::to_array<std::string_view>({"%", "SM", "block", "thread", "register/thread"});
    return bytesPer(word) || nanosecondsPer(word) || std::ranges::count(others, word) > 0;
}

/// From the words after a label. Absent unless they are a figure, as in the prose between the tables.
std::optional<Cell> cellOf(Metric metric, std::span<const std::string_view> words) {
    // --print-metric-name label-name
    if (!words.empty() && words.front().starts_with('(') && contains(words.front(), "__")) {
        words = words.subspan(1);
    }
    Cell cell;
    if (!words.empty() && isUnit(words.front())) {
        cell.unit = words.front();
        words = words.subspan(1);
    }
    if (words.empty() || !std::ranges::all_of(words, startsWithDigit)) {
        return std::nullopt;
    }
    const auto hasTwoPlaces = [](std::string_view word) { return word.find_last_of(".,") == word.size() - 3; };
    if (words.size() == 3 && std::ranges::all_of(words, hasTwoPlaces)) {
        // A summary's minimum, maximum and average. No launch need have had an average size.
        if (words[0] != words[1] && metric != Metric::Duration && metric != Metric::Achieved) {
            return std::nullopt;
        }
        words = words.last(1);
    }
    cell.value = fmt::format("{}", fmt::join(words, " "));
    return cell;
}

class TextReader {
public:
    TextReader(const InputFile& input, Sink& sink)
        : m_input(input), m_sink(sink), m_launches(input, sink, Launches::Rows::None) {}

    void read() {
        Lines lines = m_input.lines();
        std::string text;
        while (const Line* line = lines.next()) {
            foldBlanks(line->text, text);
            PrintedLaunch& open = m_open[std::string(line->job)];
            input_limits::check(m_open.size(), input_limits::devicesPerFile, "jobs");
            if (auto next = launchUnder(text)) {
                close(open);
                open = std::move(*next);
                open.line = line->number;
            } else if (!text.empty() && text.size() <= longestRowBytes) {
                readRow(text, *line, open);
            }
            if (!text.empty() || !line->end.empty()) {
                followTables(text);
            }
        }
        for (auto& [job, open] : m_open) {
            close(open);
        }
        finish();
    }

private:
    enum class Place : std::uint8_t { Outside, AboveRows, AmongRows };

    void followTables(std::string_view text) {
        if (text.starts_with("Section: ") || text.starts_with("Metric Name")) {
            m_place = Place::AboveRows;
        } else if (text.empty() || text.starts_with("--")) {
            // The raw page ends its table with an empty line.
            if (m_place == Place::AmongRows) {
                m_place = Place::Outside;
            }
        } else if (text.starts_with('[') && contains(text, "] ") && contains(text, "@")) {
            m_hasProcessLine = true;
        } else if (m_place == Place::AboveRows) {
            // A section can hold advice and no table.
            m_place = text.starts_with("OPT") || text.starts_with("INF") || text.starts_with("WRN") ? Place::Outside
                                                                                                    : Place::AmongRows;
        }
    }

    void readRow(std::string_view text, const Line& line, PrintedLaunch& open) {
        const auto words = split(text);
        if (std::exchange(open.followsDeviceName, false) && !contains(text, "__") && !text.starts_with("--")) {
            // The raw page wraps long values.
            open.attributes["display_name"].append(" ").append(text);
            return;
        }
        if (words.size() > 1 && text.starts_with(attributePrefix) && open.attributes.size() < mostAttributes) {
            const std::string name(words.front().substr(attributePrefix.size()));
            m_numbers.learnFrom(words.back(), true);
            open.attributes[name] = text.substr(words.front().size() + 1);
            open.followsDeviceName = name == "display_name";
        }
        std::string label;
        for (std::size_t count = 1; count < words.size(); ++count) {
            label += lowerCase(words[count - 1]);
            if (const auto metric = metricNamed(label); metric && metric != Metric::KernelName) {
                if (const auto cell = cellOf(*metric, std::span(words).subspan(count))) {
                    take(*metric, label, *cell, line.number, open);
                }
            }
            label += ' ';
        }
    }

    void take(Metric metric, const std::string& label, const Cell& cell, int line, PrintedLaunch& open) {
        // Without headers, only a repeated row shows that the next launch has begun.
        if (!open.hasHeader() && open.labels.contains(label)) {
            close(open);
        }
        if (open.line == 0) {
            open.line = line;
        }
        open.labels.insert(label);
        m_numbers.learnFrom(cell.value, isWhole(label, cell.unit));
        if (open.metrics[metric].value.empty()) {
            open.metrics[metric] = cell;
        }
    }

    void close(PrintedLaunch& closing) {
        PrintedLaunch open = std::exchange(closing, {});
        Metrics& metrics = open.metrics;
        const auto has = [&metrics](Metric metric) { return !metrics[metric].value.empty(); };
        if (!has(Metric::Duration) && !(has(Metric::Registers) && has(Metric::StaticShared))) {
            if ((open.hasHeader() || has(Metric::Registers) || has(Metric::Achieved)) && m_withoutFigures++ == 0) {
                m_firstLineWithoutFigures = open.line;
            }
            return;
        }
        if (!open.hasHeader()) {
            metrics[Metric::KernelName].value = "unnamed kernel";
            m_launches.note("The text lacks the line above the tables that names the kernel and the GPU's capability.");
        }
        if (open.summarisedCalls) {
            input_limits::check(*open.summarisedCalls, mostSummarisedCalls, "summarised launches");
            m_summarisedCalls += *open.summarisedCalls;
            input_limits::check(m_summarisedCalls, mostSummarisedCalls, "summarised launches");
        }
        const auto attribute = [&open](const std::string& name) {
            const auto found = open.attributes.find(name);
            return found != open.attributes.end() ? std::string_view(found->second) : "";
        };
        m_launches.add(metrics, m_numbers, m_launches.readDevice(metrics, attribute, m_numbers), open.line,
                       open.summarisedCalls.value_or(1));
    }

    void finish() {
        constexpr std::string_view advice = "run ncu with --section LaunchStats --metrics gpu__time_duration.sum";
        if (!m_launches.finish()) {
            if (m_withoutFigures > 0) {
                refuseText(m_input, m_sink,
                           fmt::format("it is ncu's output, but has no times and no launch statistics; {}", advice));
            }
        } else if (m_withoutFigures > 0) {
            m_sink.fail(m_input.name,
                        fmt::format("line {}: it is cut short, or has no time and no launch statistics ({} left out)",
                                    m_firstLineWithoutFigures, formatCount(m_withoutFigures, "kernel")));
        } else if (m_hasProcessLine && m_place != Place::Outside) {
            m_sink.fail(m_input.name, "it is cut short: its last table has no end");
        }
    }

    const InputFile& m_input;
    Sink& m_sink;
    Launches m_launches;
    LocaleNumbers m_numbers;
    std::map<std::string, PrintedLaunch> m_open; ///< By job.
    std::int64_t m_summarisedCalls = 0;
    std::int64_t m_withoutFigures = 0;
    int m_firstLineWithoutFigures = 0;
    Place m_place = Place::Outside;
    bool m_hasProcessLine = false; ///< Whole output starts with one. A pasted part may end anywhere.
};

} // namespace

bool hasNsightText(std::string_view head) {
    // In CSV, a quote or a delimiter follows these.
    constexpr auto marks =
        std::to_array<std::string_view>({"register/thread ", "gpu__time_duration.sum  ", "section: gpu speed of light",
                                         "section: occupancy", "section: command line profiler metrics"});
    return std::ranges::any_of(marks, [head](std::string_view mark) { return contains(head, mark); });
}

void readNsightText(const InputFile& input, Sink& sink) {
    TextReader(input, sink).read();
}

} // namespace warpfit
