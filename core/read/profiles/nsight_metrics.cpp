#include "warpfit/read/profiles/nsight_metrics.hpp"

#include "warpfit/device/api_names.hpp"
#include "warpfit/read/profiles/gpu_by_name.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace warpfit::nsight {
namespace {

using enum Metric;

constexpr double largestNumber = 1e15;
constexpr int fewestPlaces = 2;

std::optional<double> exactNumber(std::string_view text, const LocaleNumbers& numbers) {
    const auto decimal = numbers.read(text);
    if (decimal && std::abs(decimal->value) > largestNumber) {
        throw InputError(fmt::format("{} is too large", inQuotes(text)));
    }
    if (decimal && decimal->places < 0) {
        throw InputError(
            fmt::format("{} has lost digits in a spreadsheet; open the file that ncu wrote", inQuotes(text)));
    }
    return decimal ? std::optional(decimal->value) : std::nullopt;
}

class LaunchReader {
public:
    LaunchReader(const Metrics& metrics, const LocaleNumbers& numbers) : m_metrics(metrics), m_numbers(numbers) {}

    RecordedLaunch read() {
        RecordedLaunch launch{.name = m_metrics[KernelName].value, .capability = capability()};
        input_limits::check(launch.name.size(), input_limits::symbolBytes, "bytes in a name");
        LaunchShape& shape = launch.shape;
        const auto registers = count(Registers);
        if (const auto staticBytes = bytes(StaticShared, shape)) {
            shape.registers = registers;
            shape.staticSharedBytes = *staticBytes;
        }
        shape.dynamicSharedBytes = bytes(DynamicShared, shape);
        shape.barriers = count(Barriers);
        if (!shape.barriers && launch.capability) {
            inferBarriers(*launch.capability, shape);
        }
        shape.threads = extent(BlockSize);
        shape.grid = extent(GridSize);
        if (const int blocks = count(ClusterSize).value_or(0); blocks > 0) {
            const auto side = [this](Metric metric) { return std::max(1, count(metric).value_or(1)) % 65536; };
            const Extent dims(side(ClusterX), side(ClusterY), side(ClusterZ));
            shape.cluster = dims.count() == blocks ? dims : Extent(blocks);
        }
        const auto size = m_numbers.read(m_metrics[SharedPerSm].value);
        const auto scale = bytesPer(m_metrics[SharedPerSm].unit);
        if (launch.capability && size && scale && size->value >= 0 && size->value * *scale < gibibyte) {
            shape.carveoutPercent =
                carveoutBehind(std::llround(size->value * *scale / kibibyte) * kibibyte, shape, *launch.capability);
        }
        launch.profilerOccupancy = share(Theoretical);
        launch.achievedOccupancy = share(Achieved);
        return launch;
    }

private:
    [[nodiscard]] std::optional<double> number(Metric metric) const {
        return exactNumber(m_metrics[metric].value, m_numbers);
    }

    [[nodiscard]] std::optional<int> count(Metric metric) const {
        const auto value = number(metric);
        return value ? std::optional(static_cast<int>(std::clamp(std::round(*value), -1.0, double{gibibyte})))
                     : std::nullopt;
    }

    [[nodiscard]] std::optional<double> share(Metric percent) const {
        const auto value = number(percent);
        return value ? std::optional(*value / 100) : std::nullopt;
    }

    [[nodiscard]] std::optional<int> bytes(Metric metric, LaunchShape& shape) const {
        const Cell& cell = m_metrics[metric];
        const auto value = number(metric);
        if (!value || *value == 0) {
            return value ? std::optional(0) : std::nullopt;
        }
        const auto scale = bytesPer(cell.unit);
        if (!scale) {
            throw InputError(
                fmt::format("the unit of the shared memory size {} is missing or unknown", inQuotes(cell.value)));
        }
        const auto printed = m_numbers.read(cell.value).value_or(LocaleNumbers::Decimal{});
        return PrintedFigure(printed, *scale, fewestPlaces).asSharedBytes(shape);
    }

    [[nodiscard]] std::optional<Extent> extent(Metric metric) const {
        if (const std::string& text = m_metrics[metric].value; text.starts_with('(')) {
            return Extent::parse(fmt::format("{}", fmt::join(split(text, "(),; "), "x")));
        }
        const auto total = number(metric);
        return total ? std::optional<Extent>(std::llround(*total)) : std::nullopt;
    }

    [[nodiscard]] std::optional<ComputeCapability> capability() const {
        // A spreadsheet turns 9.0 into 9 or 9,0, and 8.6 into a date such as 08.06.2025.
        const auto parts = split(m_metrics[Capability].value, ".,");
        const auto reported =
            ComputeCapability::parse(m_metrics[CapabilityMajor].value + '.' + m_metrics[CapabilityMinor].value);
        if (reported || parts.empty() || parts.size() > 2 || parts[0].starts_with('0')) {
            return reported;
        }
        const auto written =
            ComputeCapability::parse(fmt::format("{}.{}", parts[0], parts.size() > 1 ? parts[1].substr(0, 1) : "0"));
        return written && (parts.size() > 1 || findArchitecture(*written) != nullptr) ? written : std::nullopt;
    }

    /// The details page has no barrier count, only the limit that it sets.
    void inferBarriers(ComputeCapability capability, LaunchShape& shape) const {
        const Architecture* row = findArchitecture(capability);
        const int limit = count(BarrierLimit).value_or(0);
        if (row != nullptr && row->barriersPerSm && limit > 0 && limit < row->maxBlocksPerSm) {
            shape.barriers = std::min(maxBarriersPerBlock, (*row->barriersPerSm / (limit + 1)) + 1);
            shape.barriersAreInferred = true;
        }
    }

    const Metrics& m_metrics;
    const LocaleNumbers& m_numbers;
};

} // namespace

std::optional<Metric> metricNamed(std::string_view name) {
    // clang-format off
    static const std::map<std::string_view, Metric> metrics{
        {"kernel name", KernelName},
        {"host name", HostName},
        {"device", DeviceOrdinal},
        {"device name", DeviceName},
        {"cc", Capability},
        {"gpu__time_duration.sum", Duration},                     {"duration", Duration},
        {"launch__sm_count", Multiprocessors},                    {"# sms", Multiprocessors},
        {"device__attribute_compute_capability_major", CapabilityMajor},
        {"device__attribute_compute_capability_minor", CapabilityMinor},
        {"launch__block_size", BlockSize},                        {"block size", BlockSize},
        {"launch__grid_size", GridSize},                          {"grid size", GridSize},
        {"launch__registers_per_thread", Registers},              {"registers per thread", Registers},
        {"launch__shared_mem_per_block_static", StaticShared},    {"static shared memory per block", StaticShared},
        {"launch__shared_mem_per_block_dynamic", DynamicShared},  {"dynamic shared memory per block", DynamicShared},
        {"launch__shared_mem_config_size", SharedPerSm},          {"shared memory configuration size", SharedPerSm},
        {"launch__barrier_count", Barriers},                      {"block limit barriers", BarrierLimit},
        {"launch__cluster_size", ClusterSize},                    {"cluster size", ClusterSize},
        {"launch__cluster_dim_x", ClusterX},
        {"launch__cluster_dim_y", ClusterY},
        {"launch__cluster_dim_z", ClusterZ},
        {"sm__maximum_warps_per_active_cycle_pct", Theoretical},  {"theoretical occupancy", Theoretical},
        {"sm__warps_active.avg.pct_of_peak_sustained_active", Achieved}, {"achieved occupancy", Achieved},
    };
    // clang-format on
    const auto found = metrics.find(name);
    return found != metrics.end() ? std::optional(found->second) : std::nullopt;
}

bool isWhole(std::string_view name, std::string_view unit) {
    return name == "grid size" || name == "launch__grid_size" || name.starts_with(attributePrefix) ||
           name == "block size" || name == "launch__block_size" || unit == "thread" || unit == "byte/block" ||
           unit == "ns" || unit == "nsecond";
}

RecordedLaunch launchOf(const Metrics& metrics, const LocaleNumbers& numbers) {
    return LaunchReader(metrics, numbers).read();
}

std::optional<PrintedFigure> durationOf(const Metrics& metrics, const LocaleNumbers& numbers) {
    const Cell& cell = metrics[Duration];
    const auto printed = numbers.read(cell.value);
    if (!printed) {
        return std::nullopt;
    }
    const auto scale = nanosecondsPer(cell.unit);
    if (!scale) {
        throw InputError(fmt::format("the unit of the time {} is missing or unknown", inQuotes(cell.value)));
    }
    if (printed->value < 0 || printed->value * *scale > largestNumber) {
        throw InputError(fmt::format("the time {} is out of range", inQuotes(cell.value)));
    }
    return PrintedFigure(*printed, *scale, printed->places < 0 ? printed->places : fewestPlaces);
}

Device deviceOf(const Attributes& attribute, const LocaleNumbers& numbers, std::vector<std::string>& unread) {
    Device device(DeviceSource::File, asOrdinal(toInteger(attribute("device_index"))));
    const auto take = [&](const Property& property, const std::string& name) {
        try {
            if (const auto value = exactNumber(attribute(name), numbers)) {
                device.set(property, std::int64_t{std::llround(*value)});
            }
        } catch (const InputError&) {
            unread.push_back(fmt::format("{} ({})", property.label, inQuotes(attribute(name))));
        }
    };
    constexpr std::string_view driverPrefix = "CU_DEVICE_ATTRIBUTE_";
    for (const ApiField& field : apiFields("CUdevice_attribute")) {
        take(*field.components.front(), lowerCase(field.name.substr(driverPrefix.size())));
    }
    take(propertyWithKey("global_memory_bytes"), "total_memory");
    take(propertyWithKey("pci_subsystem_id"), "gpu_pci_sub_system_id");
    device.set("name", std::string(attribute("display_name")));
    device.complete();
    return device;
}

} // namespace warpfit::nsight
