#include "warpfit/device/device.hpp"

#include "warpfit/device/data_sheet.hpp"
#include "warpfit/device/gpu_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <initializer_list>
#include <map>

namespace warpfit {
namespace {

// Jetsons report 0 or 13 MHz when their memory is idle.
constexpr std::int64_t lowestRealMemoryClockKhz = 100'000;

/// Absent unless every factor is known and positive, and the product fits.
std::optional<std::int64_t> product(std::initializer_list<std::optional<std::int64_t>> factors) {
    std::int64_t result = 1;
    for (const auto& factor : factors) {
        if (!factor || *factor <= 0 || __builtin_mul_overflow(result, *factor, &result)) {
            return std::nullopt;
        }
    }
    return result;
}

} // namespace

struct Device::Values {
    std::vector<std::optional<PropertyValue>> known{properties().size()};
    std::map<std::string, PropertyValue> unknown;

    bool operator==(const Values&) const = default;
};

Device::Device(DeviceSource source, std::optional<int> ordinal)
    : m_source(source), m_ordinal(ordinal), m_values(std::make_shared<Values>()) {}

bool Device::operator==(const Device& other) const {
    return m_source == other.m_source && m_ordinal == other.m_ordinal &&
           (m_values == other.m_values || *m_values == *other.m_values);
}

Device::Values& Device::ownValues() {
    if (m_values.use_count() > 1) {
        m_values = std::make_shared<Values>(*m_values);
    }
    return *m_values;
}

void Device::setUnknown(const std::string& key, Value value) {
    ownValues().unknown[key] = {std::move(value)};
}

void Device::remove(std::string_view key) {
    ownValues().known.at(indexOf(propertyWithKey(key))).reset();
}

std::vector<PropertyEntry> Device::entries() const {
    std::vector<PropertyEntry> all;
    all.reserve(properties().size() + m_values->unknown.size());
    for (const Property& property : properties()) {
        const auto& value = get(property);
        all.push_back({property, value ? &*value : nullptr});
    }
    for (const auto& [key, value] : m_values->unknown) {
        all.push_back({{key, 0, PropertyGroup::Unknown, Unit::Identifier, key,
                        "From a driver or a Warpfit that is newer than this one."},
                       &value});
    }
    return all;
}

Device Device::asSaved() const {
    Device copy = *this;
    copy.m_source = DeviceSource::File;
    return copy;
}

Device Device::asLive() const {
    Device copy = *this;
    copy.m_source = DeviceSource::Live;
    return copy;
}

void Device::set(const Property& property, Value value, Origin origin) {
    ownValues().known.at(indexOf(property)) = PropertyValue{std::move(value), origin};
}

void Device::set(std::string_view key, Value value, Origin origin) {
    set(propertyWithKey(key), std::move(value), origin);
}

const std::optional<PropertyValue>& Device::get(const Property& property) const {
    return m_values->known.at(indexOf(property));
}

const std::optional<PropertyValue>& Device::get(std::string_view key) const {
    return get(propertyWithKey(key));
}

std::optional<std::int64_t> Device::number(std::string_view key) const {
    const auto& entry = get(key);
    const auto* held = entry ? std::get_if<std::int64_t>(&entry->value) : nullptr;
    return held != nullptr ? std::optional(*held) : std::nullopt;
}

std::optional<std::string> Device::text(std::string_view key) const {
    const auto& entry = get(key);
    return entry ? std::optional(rawText(entry->value)) : std::nullopt;
}

std::string Device::name() const {
    return text("name").value_or("Unnamed GPU");
}

std::optional<ComputeCapability> Device::capability() const {
    const auto major = number("compute_capability_major");
    const auto minor = number("compute_capability_minor");
    if (!major || !minor) {
        return std::nullopt;
    }
    return ComputeCapability{static_cast<int>(*major), static_cast<int>(*minor)};
}

const Architecture* Device::architecture() const {
    const auto known = capability();
    return known ? findArchitecture(*known) : nullptr;
}

bool Device::hasCapability(int major, int minor) const {
    const auto known = capability();
    return known && known->atLeast(major, minor);
}

bool Device::hasCapability(std::string_view wanted) const {
    return capability().value_or(ComputeCapability{}).atLeast(wanted);
}

void Device::complete() {
    if (const Architecture* row = architecture()) {
        fillFromArchitecture(*row);
    }
    const GpuModel* model = modelOf(*this);
    if (model != nullptr) {
        fillInPublishedClock(*this, *model);
    }
    derive();
    if (model != nullptr) {
        fillInPublishedFigures(*this, *model);
    }
}

void Device::fillIn(std::string_view key, std::optional<Value> value, Origin origin) {
    if (value && !get(key)) {
        set(key, std::move(*value), origin);
    }
}

void Device::fillFromArchitecture(const Architecture& row) {
    const std::initializer_list<std::pair<std::string_view, std::optional<std::int64_t>>> numbers{
        {"warp_size", threadsPerWarp},
        {"max_threads_per_sm", row.maxThreadsPerSm},
        {"max_blocks_per_sm", row.maxBlocksPerSm},
        {"max_threads_per_block", row.maxThreadsPerBlock},
        {"max_block_dim_x", row.maxThreadsPerBlock},
        {"max_block_dim_y", row.maxThreadsPerBlock},
        {"max_block_dim_z", row.maxBlockDimZ},
        {"max_grid_dim_x", row.maxGridDimX},
        {"max_grid_dim_y", row.maxGridDimY},
        {"max_grid_dim_z", row.maxGridDimZ},
        {"registers_per_sm", row.registersPerSm},
        {"max_registers_per_block", row.maxRegistersPerBlock},
        {"max_registers_per_thread", row.maxRegistersPerThread},
        {"register_allocation_unit", row.registerAllocationUnit},
        {"warp_allocation_granularity", row.partitionsPerSm},
        {"shared_per_sm_bytes", row.sharedPerSmBytes},
        {"shared_per_block_bytes", row.sharedPerBlockBytes},
        {"shared_per_block_optin_bytes", row.sharedPerBlockOptInBytes},
        {"shared_reserved_per_block_bytes", row.sharedReservedPerBlockBytes},
        {"shared_allocation_unit_bytes", row.sharedAllocationUnitBytes},
        {"barriers_per_sm", row.barriersPerSm},
        {"cluster_launch", row.maxPortableClusterBlocks ? 1 : 0},
        {"cooperative_launch", row.canLaunchCooperatively ? std::nullopt : std::optional(0)},
        {"max_cluster_size_portable", row.maxPortableClusterBlocks},
        {"max_cluster_size_nonportable", row.maxNonPortableClusterBlocks},
        {"fp32_lanes_per_sm", row.fp32LanesPerSm},
        {"has_shuffle", row.hasShuffle ? 1 : 0},
        {"has_ldg", row.hasLdg ? 1 : 0},
        {"has_async_copy", row.hasAsyncCopy ? 1 : 0},
        {"tensor_map_access", row.hasBulkCopy ? 1 : 0},
        {"has_bf16", row.hasBf16 ? 1 : 0},
        {"has_fp8", row.hasFp8 ? 1 : 0},
        {"has_fp4", row.hasFp4 ? 1 : 0},
        {"tensor_columns_per_sm", row.tensorColumnsPerSm.value_or(0)},
    };
    for (const auto& [key, value] : numbers) {
        fillIn(key, value, Origin::Architecture);
    }
    fillIn("architecture", std::string(row.family), Origin::Architecture);
    if (!row.carveoutSizesKib.empty()) {
        fillIn("carveout_sizes_kib", fmt::format("{}", fmt::join(row.carveoutSizesKib, " ")), Origin::Architecture);
    }
}

void Device::derive() {
    const auto fill = [this](std::string_view key, std::optional<Value> value) {
        fillIn(key, std::move(value), Origin::Derived);
    };
    if (const auto known = capability()) {
        fill("compute_capability", known->toString());
        // A capability newer than the table keeps what its newest row has.
        if (const Architecture& newest = architectures().back(); *known > newest.capability) {
            fill("has_shuffle", newest.hasShuffle ? 1 : 0);
            fill("has_ldg", newest.hasLdg ? 1 : 0);
        }
    }
    if (const auto threads = number("max_threads_per_sm")) {
        fill("max_warps_per_sm", *threads / threadsPerWarp);
    }
    const auto domain = number("pci_domain");
    const auto bus = number("pci_bus");
    const auto slot = number("pci_device");
    if (domain && bus && slot) {
        fill("pci_address", fmt::format("{:04X}:{:02X}:{:02X}.0", *domain, *bus, *slot));
    }
    fill("fp32_lanes", product({number("multiprocessors"), number("fp32_lanes_per_sm")}));
    fill("peak_fp32_flops", product({number("fp32_lanes"), number("clock_khz"), 1000, 2}));
    if (const auto fp32 = number("peak_fp32_flops"), ratio = number("fp32_to_fp64_ratio");
        fp32 && ratio && *ratio > 0) {
        fill("peak_fp64_flops", *fp32 / *ratio);
    }
    if (number("mig_slice") != 1) {
        fill("board_power_milliwatts", number("default_power_limit_milliwatts"));
    }

    const Architecture* row = architecture();
    const auto transfers = (row != nullptr ? *row : Architecture{}).memoryTransfersPerClock;
    if (const auto clockKhz = number("memory_clock_khz"); clockKhz >= lowestRealMemoryClockKhz) {
        fill("peak_bandwidth_bytes_per_second",
             product({clockKhz, 1000 / 8, transfers, number("memory_bus_width_bits")}));
    }
}

std::string_view originKey(Origin origin) {
    switch (origin) {
    case Origin::Reported: return "reported";
    case Origin::Architecture: return "architecture";
    case Origin::Derived: return "derived";
    case Origin::Measured: return "measured";
    case Origin::DataSheet: return "datasheet";
    case Origin::Catalog: return "catalog";
    }
    return {};
}

std::string_view sourceKey(DeviceSource source) {
    switch (source) {
    case DeviceSource::Live: return "live";
    case DeviceSource::Catalog: return "catalog";
    case DeviceSource::Architecture: return "architecture";
    case DeviceSource::File: return "file";
    }
    return {};
}

} // namespace warpfit
