#include "warpfit/read/profiles/nsight_launches.hpp"
#include "warpfit/read/profiles/printed_figures.hpp"
#include "warpfit/read/readers.hpp"
#include "warpfit/support/csv_reader.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

namespace warpfit {
namespace {

using namespace nsight;

// A launch waits this long for more of its rows, and for a number that shows the locale.
constexpr std::size_t mostOpenLaunches = 4096;

/// The table under one header row. Joined runs and parallel ranks each have their own.
struct Run {
    char delimiter = ',';
    bool hasOtherPrefix = false;    ///< One of no known form. It ends at the first quote.
    std::vector<std::string> names; ///< In lower case.
    std::vector<std::string> units;
    std::vector<std::pair<std::size_t, Metric>> metrics;
    std::map<std::string, std::size_t, std::less<>> columns;
    LocaleNumbers numbers;

    [[nodiscard]] std::size_t column(std::string_view name) const {
        const auto found = columns.find(name);
        return found != columns.end() ? found->second : absent;
    }
    [[nodiscard]] std::string_view unit(std::size_t position) const {
        return position < units.size() ? trimmed(units[position]) : "";
    }
};

struct OpenLaunch {
    std::shared_ptr<Run> run;
    std::string key;      ///< On the details page: what its rows have in common,
    std::string firstRow; ///< and the section and metric of the first.
    int line = 0;
    Metrics metrics;
    const Device* device = nullptr;
};

/// Null unless the line is a header.
std::shared_ptr<Run> runUnder(std::string_view line) {
    if (!contains(lowerCase(line), "kernel name")) {
        return nullptr;
    }
    auto run = std::make_shared<Run>();
    const auto quote = line.find('"');
    run->hasOtherPrefix = quote != 0 && quote != absent && line.substr(quote).starts_with("\"ID\"");
    for (const char delimiter : csvDelimiters) {
        CsvSplitter row(run->delimiter = delimiter);
        row.split(line.substr(run->hasOtherPrefix ? quote : 0));
        run->names = row.cells();
        run->columns.clear();
        for (std::size_t position = 0; position < row.size(); ++position) {
            run->names[position] = lowerCase(trimmed(row[position]));
            run->columns.emplace(run->names[position], position);
        }
        const auto isMetric = [](const std::string& name) { return name == "metric name" || contains(name, "__"); };
        if (run->column("kernel name") != absent && std::ranges::any_of(run->names, isMetric)) {
            for (std::size_t position = 0; position < row.size(); ++position) {
                if (const auto metric = metricNamed(run->names[position])) {
                    run->metrics.emplace_back(position, *metric);
                }
            }
            return run;
        }
    }
    return nullptr;
}

class CsvReader {
public:
    CsvReader(const InputFile& input, Sink& sink)
        : m_input(input), m_sink(sink), m_launches(input, sink, Launches::Rows::OneForEachLaunch) {}

    void read() {
        Lines lines = m_input.lines();
        while (const Line* line = lines.next()) {
            if (auto run = runUnder(line->text)) {
                if (!m_latest) {
                    refuseTooManyLaunches(*run, line->number);
                }
                m_latest = m_runs[std::string(line->job)] = std::move(run);
                input_limits::check(m_runs.size(), input_limits::devices, "jobs");
            } else if (m_latest) {
                const auto own = m_runs.find(line->job);
                readRow(own != m_runs.end() ? own->second : m_latest, *line);
            }
            closeLaunchesPast(mostOpenLaunches);
        }
        closeLaunchesPast(0);
        if (m_withoutCapability > 0) {
            m_sink.fail(m_input.name, fmt::format("line {}: the CC cell {} is no compute capability such as 9.0 ({}); "
                                                  "open the file that ncu wrote, or name a --device",
                                                  m_firstBadCapability.first, inQuotes(m_firstBadCapability.second),
                                                  formatCount(m_withoutCapability, "kernel")));
        }
        if (!m_launches.finish() && m_latest) {
            throw InputError("it holds no launches");
        }
    }

private:
    /// Counted without keeping anything, so that a file past the limit is refused before it takes memory.
    void refuseTooManyLaunches(const Run& run, int headerLine) const {
        const bool isDetails = run.column("metric name") != absent;
        std::size_t count = 0;
        Lines lines = m_input.lines();
        while (const Line* line = lines.next()) {
            const bool isLaunch = isDetails
                                      ? contains(line->text, "egisters Per") || contains(line->text, "registers_per")
                                      : line->text.find(run.delimiter) != absent;
            if (isLaunch && line->number > headerLine + 1) {
                input_limits::check(++count, input_limits::kernels, "kernels");
            }
        }
    }

    void readRow(const std::shared_ptr<Run>& run, const Line& line) {
        const auto start = run->hasOtherPrefix ? std::min(line.text.find('"'), line.text.size()) : 0;
        CsvSplitter& row = m_rows.try_emplace(run->delimiter, run->delimiter).first->second;
        const bool isWholeRow = row.split(line.text.substr(start));
        const bool isDetails = run->column("metric name") != absent;
        if (trimmed(row[run->column("kernel name")]).empty()) {
            if (row.size() > 1 && !row.isBlank() && run->units.empty() && trimmed(row[0]).empty()) {
                run->units = row.cells();
            } else if (line.end.empty() && line.text.starts_with('"')) {
                m_sink.fail(m_input.name, fmt::format("line {}: it is cut short", line.number));
            }
        } else if (!isWholeRow || (line.end.empty() &&
                                   row.size() < (isDetails ? run->column("metric value") + 1 : run->names.size()))) {
            m_sink.fail(m_input.name, fmt::format("line {}: it is cut short", line.number));
        } else if (isDetails) {
            readDetail(run, row, line);
        } else {
            for (std::size_t position = 0; position < run->names.size() && !run->numbers.isSettled(); ++position) {
                if (const std::string& name = run->names[position]; contains(name, "__")) {
                    run->numbers.learnFrom(trimmed(row[position]), isWhole(name, run->unit(position)));
                }
            }
            OpenLaunch& launch = openLaunch(run, row, line.number);
            const auto attribute = [&](const std::string& name) {
                return trimmed(row[run->column(fmt::format("{}{}", attributePrefix, name))]);
            };
            launch.device = m_launches.readDevice(launch.metrics, attribute, run->numbers);
        }
    }

    OpenLaunch& openLaunch(const std::shared_ptr<Run>& run, const CsvSplitter& row, int line) {
        OpenLaunch& launch = m_open.emplace_back(OpenLaunch{.run = run, .line = line});
        for (const auto& [position, metric] : run->metrics) {
            // The columns Block Size and Grid Size have the shape, and the later metrics only the count.
            if (Cell& cell = launch.metrics[metric]; cell.value.empty()) {
                cell = {std::string(trimmed(row[position])), std::string(run->unit(position))};
            }
        }
        return launch;
    }

    void readDetail(const std::shared_ptr<Run>& run, const CsvSplitter& row, const Line& line) {
        const auto cell = [&](std::string_view name) { return trimmed(row[run->column(name)]); };
        const std::string name = lowerCase(cell("metric name"));
        run->numbers.learnFrom(cell("metric value"), isWhole(name, cell("metric unit")));
        const auto metric = metricNamed(name);
        if (!metric) {
            return;
        }
        const std::string key = fmt::format("{}\n{}\n{}\n{}\n{}\n{}", static_cast<const void*>(run.get()), line.job,
                                            cell("host name"), cell("process id"), cell("id"), cell("kernel name"));
        OpenLaunch*& launch = m_byKey[key];
        // Runs that were joined without their headers repeat their numbers.
        const std::string rowName = fmt::format("{}\n{}", cell("section name"), name);
        if (launch == nullptr || launch->firstRow == rowName) {
            launch = &openLaunch(run, row, line.number);
            launch->key = key;
            launch->firstRow = rowName;
        }
        if (Cell& held = launch->metrics[*metric]; held.value.empty()) {
            held = {std::string(cell("metric value")), std::string(cell("metric unit"))};
        }
    }

    void closeLaunchesPast(std::size_t kept) {
        for (; m_open.size() > kept; m_open.pop_front()) {
            const OpenLaunch& open = m_open.front();
            if (const auto found = m_byKey.find(open.key); found != m_byKey.end() && found->second == &open) {
                m_byKey.erase(found);
            }
            const auto launch = m_launches.add(open.metrics, open.run->numbers, open.device, open.line);
            if (launch && !launch->capability && open.run->column("cc") != absent && m_withoutCapability++ == 0) {
                m_firstBadCapability = {open.line, open.metrics[Metric::Capability].value};
            }
        }
    }

    const InputFile& m_input;
    Sink& m_sink;
    Launches m_launches;
    std::map<std::string, std::shared_ptr<Run>, std::less<>> m_runs; ///< By job.
    std::shared_ptr<Run> m_latest;
    std::map<char, CsvSplitter> m_rows;
    std::deque<OpenLaunch> m_open;
    std::unordered_map<std::string, OpenLaunch*> m_byKey;
    std::int64_t m_withoutCapability = 0;
    std::pair<int, std::string> m_firstBadCapability;
};

} // namespace

bool hasNsightCsv(std::string_view head) {
    return contains(head, "kernel name") || hasNsightWindowCsv(head);
}

void readNsightCsv(const InputFile& input, Sink& sink) {
    if (!readNsightWindowCsv(input, sink)) {
        CsvReader(input, sink).read();
    }
}

} // namespace warpfit
