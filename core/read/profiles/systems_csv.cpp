#include "warpfit/read/profiles/gpu_by_name.hpp"
#include "warpfit/read/profiles/printed_figures.hpp"
#include "warpfit/read/profiles/refusal.hpp"
#include "warpfit/read/readers.hpp"
#include "warpfit/support/csv_reader.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace warpfit {
namespace {

constexpr int fewestSystemsPlaces = 3;
constexpr std::string_view traceCommand =
    "nsys stats --report cuda_gpu_trace --format csv:mem=B --output . run.nsys-rep";

enum Field : std::uint8_t {
    Start,
    Duration,
    StaticShared,
    DynamicShared,
    GridX,
    GridY,
    GridZ,
    BlockX,
    BlockY,
    BlockZ,
    Registers,
    SourceMemory,
    TargetMemory,
    GpuName,
    Name,
    FieldCount
};

constexpr std::array<std::string_view, FieldCount> fieldNames{"start",   "duration", "stcsmem",  "dymsmem", "grdx",
                                                              "grdy",    "grdz",     "blkx",     "blky",    "blkz",
                                                              "reg/trd", "srcmemkd", "dstmemkd", "device",  "name"};

struct Column {
    std::size_t position = absent;
    double scale = 1; ///< To nanoseconds or bytes.
};

/// The rows under one header. Joined reports each have their own, with a clock of its own.
struct Table {
    char delimiter = ',';
    CsvSplitter row;
    std::size_t width = 0;
    std::array<Column, FieldCount> columns;
    LocaleNumbers numbers;
    std::map<std::string, std::int64_t, std::less<>> gpuNumbers;

    [[nodiscard]] bool has(Field field) const { return columns.at(field).position != absent; }
    [[nodiscard]] std::string_view cell(Field field) const {
        const std::string_view text = trimmed(row[columns.at(field).position]);
        return text == "None" ? "" : text;
    }
};

/// Older versions name no unit, and then print nanoseconds and bytes.
double scaleOf(Field field, const ColumnHeading& heading) {
    if (field > DynamicShared || heading.unit.empty()) {
        return 1;
    }
    const auto scale = field <= Duration ? nanosecondsPer(heading.unit) : bytesPer(heading.unit);
    if (!scale) {
        throw InputError(fmt::format("the unit {} is unknown; run: {}", inQuotes(heading.unit), traceCommand));
    }
    return *scale;
}

/// Absent unless the line is a header.
std::optional<Table> tableUnder(std::string_view line) {
    for (const char delimiter : csvDelimiters) {
        Table table{.delimiter = delimiter, .row = CsvSplitter(delimiter)};
        table.row.split(line);
        table.width = table.row.size();
        for (std::size_t position = 0; position < table.width && table.width > 1; ++position) {
            const ColumnHeading heading(table.row[position]);
            const auto field = static_cast<Field>(std::ranges::find(fieldNames, heading.name) - fieldNames.begin());
            if (field != FieldCount) {
                table.columns.at(field) = {position, scaleOf(field, heading)};
            }
        }
        if (table.has(Duration) && table.has(GridX) && table.has(Name)) {
            return table;
        }
    }
    return std::nullopt;
}

class RowReader {
public:
    explicit RowReader(Table& table) : m_table(table) {
        for (int field = Start; field <= Registers && !table.numbers.isSettled(); ++field) {
            table.numbers.learnFrom(table.cell(static_cast<Field>(field)),
                                    field >= GridX || (field <= Duration && table.columns.at(field).scale == 1));
        }
        // Where no number shows the locale, the delimiter does.
        m_numbers = table.numbers;
        m_numbers.learnFrom(table.delimiter == ';' ? "0,5" : "0.5", false);
    }

    /// Absent for an empty cell. A spreadsheet's "1.36E+08" comes with its wide tolerance.
    [[nodiscard]] std::optional<PrintedFigure> figure(Field field) const {
        const auto printed = m_numbers.read(m_table.cell(field));
        if (!printed) {
            return std::nullopt;
        }
        const bool hasLostDigits = printed->places < 0 && field <= Duration;
        return PrintedFigure(*printed, m_table.columns.at(field).scale,
                             hasLostDigits ? printed->places : fewestSystemsPlaces);
    }

    [[nodiscard]] LaunchShape shape() const {
        LaunchShape shape{.threads = extent(BlockX, BlockY, BlockZ), .grid = extent(GridX, GridY, GridZ)};
        const auto staticShared = figure(StaticShared);
        const auto dynamicShared = figure(DynamicShared);
        // Registers alone would give an occupancy that may be too high.
        if (const auto registers = count(Registers); registers && staticShared && dynamicShared) {
            shape.registers = static_cast<int>(std::min(*registers, gibibyte));
            shape.staticSharedBytes = staticShared->asSharedBytes(shape);
            shape.dynamicSharedBytes = dynamicShared->asSharedBytes(shape);
        }
        return shape;
    }

private:
    [[nodiscard]] std::optional<std::int64_t> count(Field field) const {
        const auto printed = figure(field);
        if (!printed) {
            return std::nullopt;
        }
        return std::llround(std::clamp(printed->value, -1.0, double{4 * gibibyte}));
    }

    [[nodiscard]] std::optional<Extent> extent(Field x, Field y, Field z) const {
        const auto first = count(x);
        return first ? std::optional(Extent(*first, count(y).value_or(1), count(z).value_or(1))) : std::nullopt;
    }

    const Table& m_table;
    LocaleNumbers m_numbers;
};

class SystemsCsvReader {
public:
    SystemsCsvReader(const InputFile& input, Sink& sink) : m_input(input), m_sink(sink) {}

    void read() {
        Lines lines = m_input.lines();
        std::optional<Table> table;
        bool hasTrace = false;
        bool hasOtherReport = false;
        while (const Line* line = lines.next()) {
            const std::string text = lowerCase(line->text);
            if (auto next = contains(text, "grdx") ? tableUnder(line->text) : std::nullopt) {
                table = std::move(next);
                hasTrace = true;
            } else if (table && !readRow(*table, *line)) {
                table.reset();
            } else if (!table && hasSystemsCsv(text)) {
                hasOtherReport = true;
            }
        }
        if (hasTrace) {
            noteWhatIsMissing();
            m_sink.addProfile(m_input, std::move(m_recorder), "Nsight Systems CSV");
        } else if (hasOtherReport) {
            refuseText(m_input, m_sink,
                       fmt::format("it is a summary or a text table of nsys stats, and not the CSV that lists each "
                                   "launch; open the .sqlite file beside the report, or run: {}",
                                   traceCommand));
        }
    }

private:
    /// False for the header of another report.
    bool readRow(Table& table, const Line& line) {
        const bool isWholeRow = table.row.split(line.text);
        const bool hasDigits = contains("0123456789", trimmed(table.row[0]).substr(0, 1)) && !table.row.isBlank();
        if (table.row.isBlank() || (table.row.size() < table.width && !hasDigits)) {
            return table.row.isBlank() || table.row.size() <= 2 || !contains(line.text, "(");
        }
        if (!isWholeRow || table.row.size() < table.width) {
            if (table.row.size() > 1 || line.end.empty()) {
                m_recorder.leaveOut(fmt::format("line {} is cut short", line.number));
            }
            return true;
        }
        const std::int64_t gpu = gpuOf(table);
        RecordedLaunch launch;
        try {
            launch = launchIn(table);
        } catch (const InputError& error) {
            m_recorder.leaveOut(fmt::format("line {}: {}", line.number, error.what()));
            return true;
        }
        if (launch.shape.grid || !launch.name.starts_with('[')) {
            m_withoutResources += launch.shape.registers ? 0 : 1;
            m_hasRoundedSizes |= launch.shape.sharedToleranceBytes > 0;
            m_recorder.add(gpu, launch);
        } else if (const std::string name = lowerCase(launch.name); containsAny(name, {"memcpy", "memset"})) {
            const std::string words =
                fmt::format("{} {} {}", launch.name, table.cell(SourceMemory), table.cell(TargetMemory));
            m_recorder.addTransfer(gpu,
                                   {.type = contains(name, "memcpy") ? GpuEvent::Type::Copy : GpuEvent::Type::Fill,
                                    .copy = copyKindIn(words)},
                                   launch.startNs, launch.durationNs.value_or(0));
        }
        return true;
    }

    RecordedLaunch launchIn(Table& table) {
        const RowReader reader(table);
        RecordedLaunch launch{.name = std::string(table.cell(Name)), .shape = reader.shape()};
        const auto duration = reader.figure(Duration);
        if (!duration || launch.name.empty()) {
            throw InputError("it has no name or no duration");
        }
        launch.durationNs = duration->asNanoseconds();
        m_hasExactTimes |= !duration->isRounded();
        // A coarser start would make kernels overlap that did not.
        constexpr double coarsestStartNs = 501;
        if (const auto start = reader.figure(Start); start && start->tolerance <= coarsestStartNs) {
            launch.startNs = start->asNanoseconds();
        } else {
            m_recorder.note("Start times are missing or rounded.");
        }
        return launch;
    }

    /// The cell reads "NVIDIA H200 (0)".
    std::int64_t gpuOf(Table& table) {
        const std::string_view cell = table.cell(GpuName);
        if (const auto found = table.gpuNumbers.find(cell); found != table.gpuNumbers.end()) {
            return found->second;
        }
        input_limits::check(++m_gpus, input_limits::devicesPerFile, "devices");
        const auto opening = cell.ends_with(')') ? cell.rfind(" (") : absent;
        const auto ordinal =
            opening != absent ? toInteger(cell.substr(opening + 2, cell.size() - opening - 3)) : std::nullopt;
        if (!cell.empty()) {
            m_recorder.describeGpu(m_gpus,
                                   gpuByName(ordinal ? cell.substr(0, opening) : cell, asOrdinal(ordinal), m_recorder));
        }
        return table.gpuNumbers[std::string(cell)] = m_gpus;
    }

    void noteWhatIsMissing() {
        m_recorder.markMayLackGraphs();
        m_recorder.note(
            "This report leaves out CUDA graphs that were traced whole, so idle time is unknown. The .sqlite file "
            "beside it has them.");
        if (m_recorder.calls() == 0) {
            m_recorder.note("The report lists no kernel: none ran while nsys traced CUDA.");
        } else if (!m_hasExactTimes) {
            m_recorder.note("Times are rounded as nsys stats printed them.");
        }
        if (m_withoutResources > 0) {
            m_recorder.note(fmt::format("Registers or shared memory are missing for {}, and so is occupancy.",
                                        formatCount(m_withoutResources, "call")));
        }
        if (m_hasRoundedSizes) {
            m_recorder.note("nsys stats rounded the shared memory sizes. The .sqlite file beside the report has exact "
                            "ones, and the GPU's own figures.");
        }
    }

    const InputFile& m_input;
    Sink& m_sink;
    ProfileRecorder m_recorder;
    std::int64_t m_gpus = 0;
    std::int64_t m_withoutResources = 0;
    bool m_hasExactTimes = false;
    bool m_hasRoundedSizes = false;
};

} // namespace

bool hasSystemsCsv(std::string_view head) {
    return (contains(head, "grdx") && contains(head, "reg/trd")) ||
           (contains(head, "total time (") && contains(head, "instances") && contains(head, "stddev"));
}

void readSystemsCsv(const InputFile& input, Sink& sink) {
    SystemsCsvReader(input, sink).read();
}

} // namespace warpfit
