#include "warpfit/formats/nsight_csv.hpp"

#include "warpfit/device/api_names.hpp"
#include "warpfit/formats/input_limits.hpp"
#include "warpfit/formats/locale_numbers.hpp"
#include "warpfit/support/csv.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace warpfit {
namespace {

constexpr std::string_view attributePrefix = "device__attribute_";
constexpr double largestNumber = 1e15;
constexpr std::size_t mostErrors = 100;

/// The details page's labels for the raw page's metrics.
std::string_view metricNamed(std::string_view label) {
    static const std::map<std::string_view, std::string_view> metrics{
        {"registers per thread", "launch__registers_per_thread"},
        {"static shared memory per block", "launch__shared_mem_per_block_static"},
        {"dynamic shared memory per block", "launch__shared_mem_per_block_dynamic"},
        {"cluster size", "launch__cluster_size"},
        {"theoretical occupancy", "sm__maximum_warps_per_active_cycle_pct"},
        {"achieved occupancy", "sm__warps_active.avg.pct_of_peak_sustained_active"},
    };
    const auto found = metrics.find(label);
    return found == metrics.end() ? label : found->second;
}

struct Cell {
    std::string_view value;
    std::string_view unit;
};

/// One launch's columns and metrics, by their names in lower case.
struct Record {
    int line = 0;
    std::map<std::string_view, Cell> cells;

    [[nodiscard]] Cell operator[](std::string_view name) const {
        const auto found = cells.find(name);
        return found == cells.end() ? Cell{} : found->second;
    }
};

/// Of the sizes that round to `estimate`, the one that is a multiple of the largest power of two.
std::int64_t roundestNear(double estimate, double tolerance) {
    for (double unit = mebibyte; unit > 1; unit /= 2) { // NOLINT(*FloatLoopCounter): powers of two are exact
        if (const double near = std::round(estimate / unit) * unit; std::abs(near - estimate) <= tolerance) {
            return std::llround(near);
        }
    }
    return std::llround(estimate);
}

class ProfileReader {
public:
    explicit ProfileReader(std::string_view text) {
        const std::string lower = lowerCase(text);
        const auto headerStart = lower.find_last_of("\r\n", lower.find("kernel name")) + 1;
        m_firstLine = static_cast<int>(std::ranges::count(text.substr(0, headerStart), '\n'));
        m_table = findCsvTable(text.substr(std::min(headerStart, text.size())), [](std::string_view cell) {
            const std::string name = lowerCase(trimmed(cell));
            return name == "kernel name" || name == "id" || name == "block size";
        });
        for (const std::string& cell : m_table.header.cells) {
            m_columns.push_back(intern(cell));
        }
    }

    NsightProfile read() {
        NsightProfile profile;
        std::set<std::string_view> seenDevices;
        const bool isDetails = std::ranges::count(m_columns, "metric name") > 0;
        for (const Record& record : isDetails ? detailRecords() : rawRecords()) {
            try {
                if (!record["device__attribute_display_name"].value.empty() &&
                    seenDevices.insert(record["device"].value).second) {
                    profile.devices.push_back(deviceOf(record));
                }
                profile.launches.push_back(kernelOf(record));
            } catch (const InputError& error) {
                if (profile.errors.size() < mostErrors) {
                    profile.errors.push_back(fmt::format("line {}: {}", m_firstLine + record.line, error.what()));
                }
            }
        }
        if (profile.launches.empty() && profile.devices.empty()) {
            throw InputError(profile.errors.empty() ? "it holds no launches" : profile.errors.front());
        }
        return profile;
    }

private:
    std::string_view intern(std::string_view name) {
        return metricNamed(*m_names.insert(lowerCase(trimmed(name))).first);
    }

    [[nodiscard]] Record recordOf(const CsvRow& row, const CsvRow* units) const {
        Record record{row.line};
        for (std::size_t i = 0; i < std::min(row.cells.size(), m_columns.size()); ++i) {
            record.cells[m_columns[i]] = {trimmed(row.cells[i]),
                                          units != nullptr && i < units->cells.size() ? trimmed(units->cells[i]) : ""};
        }
        return record;
    }

    [[nodiscard]] static bool isLaunch(const Record& record) {
        return !record["kernel name"].value.empty() && lowerCase(record["kernel name"].value) != "kernel name";
    }

    void learnFrom(std::string_view metric, const Cell& cell) {
        const bool isWhole = metric == "grid size" || metric == "launch__grid_size" ||
                             metric.starts_with(attributePrefix) || cell.unit == "thread" || cell.unit == "byte/block";
        m_numbers.learnFrom(cell.value, isWhole);
    }

    std::vector<Record> rawRecords() {
        std::vector<Record> records;
        const CsvRow* units = nullptr;
        for (const CsvRow& row : m_table.rows) {
            Record record = recordOf(row, units);
            if (!isLaunch(record)) {
                units = row.cells.size() > 1 && record["kernel name"].value.empty() ? &row : units;
                continue;
            }
            for (const auto& [name, cell] : record.cells) {
                if (contains(name, "__")) {
                    learnFrom(name, cell);
                }
            }
            records.push_back(std::move(record));
        }
        return records;
    }

    std::vector<Record> detailRecords() {
        std::vector<Record> records;
        std::map<std::pair<std::string_view, std::string_view>, std::size_t> positions;
        for (const CsvRow& row : m_table.rows) {
            const Record line = recordOf(row, nullptr);
            if (!isLaunch(line)) {
                continue;
            }
            const auto [position, isNew] =
                positions.try_emplace({line["process id"].value, line["id"].value}, records.size());
            if (isNew) {
                records.push_back(line);
            }
            const std::string_view metric = intern(line["metric name"].value);
            const Cell cell{line["metric value"].value, line["metric unit"].value};
            learnFrom(metric, cell);
            // The columns Block Size and Grid Size have the shape, and the metrics of those names only the count.
            records[position->second].cells.emplace(metric, cell);
        }
        return records;
    }

    [[nodiscard]] std::optional<double> number(const Cell& cell) const {
        const auto decimal = m_numbers.read(cell.value);
        if (decimal && std::abs(decimal->value) > largestNumber) {
            throw InputError(fmt::format("{} is too large", inQuotes(cell.value)));
        }
        return decimal ? std::optional(decimal->value) : std::nullopt;
    }

    [[nodiscard]] std::optional<int> count(const Cell& cell) const {
        const auto value = number(cell);
        return value ? std::optional(static_cast<int>(std::clamp(std::round(*value), -1.0, double{gibibyte})))
                     : std::nullopt;
    }

    [[nodiscard]] std::optional<int> bytes(const Cell& cell, bool& isRounded) const {
        // The profiler's kilobyte is 1,000 bytes.
        static const std::map<std::string, double> scales{{"byte", 1}, {"kbyte", 1e3}, {"mbyte", 1e6}};
        const auto value = number(cell);
        const auto scale = scales.find(lowerCase(cell.unit.substr(0, cell.unit.find('/'))));
        if (!value || *value == 0) {
            return value ? std::optional(0) : std::nullopt;
        }
        if (scale == scales.end()) {
            throw InputError(
                fmt::format("the unit of the shared memory size {} is missing or unknown", inQuotes(cell.value)));
        }
        // It prints at least two places, but drops zeros at the end.
        const int places = std::max(2, m_numbers.read(cell.value).value_or(LocaleNumbers::Decimal{}).places);
        const double tolerance = scale->second * std::pow(10.0, -places) / 2;
        const bool rounded = tolerance > 0.6;
        isRounded = isRounded || rounded;
        const double estimate = std::clamp(*value * scale->second, -1.0, double{gibibyte});
        return static_cast<int>(roundestNear(estimate, rounded ? tolerance + 0.01 : 0));
    }

    [[nodiscard]] std::optional<Extent> shape(const Cell& column, const Cell& metric) const {
        if (column.value.starts_with('(')) {
            return Extent::parse(fmt::format("{}", fmt::join(split(column.value, "(),; "), "x")));
        }
        const auto total = number(column.value.empty() ? metric : column);
        return total ? std::optional<Extent>(std::llround(*total)) : std::nullopt;
    }

    [[nodiscard]] std::optional<double> share(const Cell& percent) const {
        const auto value = number(percent);
        return value ? std::optional(*value / 100) : std::nullopt;
    }

    [[nodiscard]] static std::optional<Target> targetOf(const Record& record) {
        // A spreadsheet turns 9.0 into 9 or 9,0.
        auto parts = split(record["cc"].value, ".,");
        if (parts.empty()) {
            parts = {record["device__attribute_compute_capability_major"].value,
                     record["device__attribute_compute_capability_minor"].value};
        }
        return Target::parse(fmt::format("{}.{}", parts[0], parts.size() > 1 ? parts[1].substr(0, 1) : "0"));
    }

    /// The details page has no barrier count, only the limit that it sets.
    void inferBarriers(const Record& record, Kernel& kernel) const {
        const Architecture* row = kernel.target ? findArchitecture(kernel.target->capability) : nullptr;
        const int limit = count(record["block limit barriers"]).value_or(0);
        if (row != nullptr && row->barriersPerSm && limit > 0 && limit < row->maxBlocksPerSm) {
            kernel.barriers = std::min(maxBarriersPerBlock, (*row->barriersPerSm / (limit + 1)) + 1);
            kernel.barriersAreInferred = true;
        }
    }

    [[nodiscard]] Kernel kernelOf(const Record& record) const {
        Kernel kernel{.symbol = std::string(record["kernel name"].value), .target = targetOf(record)};
        input_limits::check(kernel.symbol.size(), input_limits::symbolBytes, "bytes in a name");
        const auto registers = count(record["launch__registers_per_thread"]);
        const auto staticBytes = bytes(record["launch__shared_mem_per_block_static"], kernel.sharedIsRounded);
        if (!registers || !staticBytes) {
            throw InputError(
                "the launch has no register count or shared memory size; profile with --section LaunchStats");
        }
        kernel.registers = *registers;
        kernel.staticSharedBytes = *staticBytes;
        kernel.dynamicSharedBytes = bytes(record["launch__shared_mem_per_block_dynamic"], kernel.sharedIsRounded);
        kernel.barriers = count(record["launch__barrier_count"]);
        if (!kernel.barriers) {
            inferBarriers(record, kernel);
        }
        kernel.threads = shape(record["block size"], record["launch__block_size"]);
        kernel.grid = shape(record["grid size"], record["launch__grid_size"]);
        if (const int blocks = count(record["launch__cluster_size"]).value_or(0); blocks > 0) {
            const auto side = [&](const char* metric) { return std::max(1, count(record[metric]).value_or(1)); };
            const Extent dims(side("launch__cluster_dim_x") % 65536, side("launch__cluster_dim_y") % 65536,
                              side("launch__cluster_dim_z") % 65536);
            kernel.cluster = dims.count() == blocks ? dims : Extent(blocks);
        }
        kernel.profilerOccupancy = share(record["sm__maximum_warps_per_active_cycle_pct"]);
        kernel.achievedOccupancy = share(record["sm__warps_active.avg.pct_of_peak_sustained_active"]);
        validate(kernel);
        return kernel;
    }

    [[nodiscard]] Device deviceOf(const Record& record) const {
        const auto ordinal = count(record["device__attribute_device_index"]);
        Device device(DeviceSource::File, ordinal >= 0 ? ordinal : std::nullopt);
        const auto take = [&](const Property& property, std::string_view name) {
            if (const auto value = number(record[fmt::format("{}{}", attributePrefix, name)])) {
                device.set(property, std::int64_t{std::llround(*value)});
            }
        };
        constexpr std::string_view driverPrefix = "CU_DEVICE_ATTRIBUTE_";
        for (const ApiField& field : apiFields("CUdevice_attribute")) {
            take(*field.components.front(), lowerCase(field.name.substr(driverPrefix.size())));
        }
        take(propertyWithKey("global_memory_bytes"), "total_memory");
        take(propertyWithKey("pci_subsystem_id"), "gpu_pci_sub_system_id");
        device.set("name", std::string(record["device__attribute_display_name"].value));
        device.complete();
        return device;
    }

    CsvTable m_table;
    int m_firstLine = 0;
    std::set<std::string> m_names;
    std::vector<std::string_view> m_columns;
    LocaleNumbers m_numbers;
};

} // namespace

bool isNsightCsv(std::string_view text) {
    const std::string lower = lowerCase(text);
    return contains(lower, "kernel name") &&
           (contains(lower, "metric name") || contains(lower, "launch__") || contains(lower, attributePrefix));
}

NsightProfile readNsightCsv(std::string_view text) {
    return ProfileReader(text).read();
}

} // namespace warpfit
