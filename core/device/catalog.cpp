#include "warpfit/device/catalog.hpp"

#include "warpfit/device/api_names.hpp"
#include "warpfit/device/catalog_data.hpp"
#include "warpfit/support/csv.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace warpfit {
namespace {

// Scripts rely on these, so they never change.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> aliases{{
    {"h100", "H100 80GB HBM3"},
    {"a100", "A100-SXM4-80GB"},
    {"v100", "V100-SXM2-32GB"},
    {"4090", "RTX 4090"},
}};

struct NumberColumn {
    std::string_view key;
    std::int64_t scale = 1;
    Origin origin = Origin::Reported;
};

// The columns of gpus.csv between the capability and the source. Memory was printed in whole MiB.
constexpr std::array<NumberColumn, 6> numberColumns{{
    {"multiprocessors"},
    {"global_memory_bytes", mebibyte, Origin::Derived},
    {"memory_bus_width_bits"},
    {"memory_clock_khz", 1000},
    {"clock_khz", 1000},
    {"l2_cache_bytes"},
}};

std::string comparableName(std::string_view name) {
    std::string result = lowerCase(shortName(std::string(name)));
    std::erase_if(result, [](char c) { return c == ' ' || c == '-'; });
    return result;
}

void setCapability(Device& device, ComputeCapability capability, Origin origin) {
    device.set("compute_capability_major", capability.major, origin);
    device.set("compute_capability_minor", capability.minor, origin);
}

void applyRecording(Device& device, const std::vector<CsvRow>& recordings) {
    const auto& header = recordings.front().cells;
    const auto column = std::ranges::find(header, device.name());
    if (column == header.end()) {
        return;
    }
    for (const CsvRow& row : std::span(recordings).subspan(1)) {
        const std::string& cell = row.cells.at(column - header.begin());
        const auto number = toInteger(cell);
        device.set(*findField(row.cells.front()).components.front(), number ? Value(*number) : Value(cell));
    }
}

std::vector<Device> readGpus() {
    const auto recordings = parseCsv(catalog_data::recordingsCsv());
    const auto rows = parseCsv(catalog_data::gpusCsv());
    std::vector<Device> devices;
    for (const CsvRow& row : std::span(rows).subspan(1)) {
        Device& device = devices.emplace_back(DeviceSource::Catalog);
        auto cell = row.cells.begin();
        device.set("name", *cell++);
        setCapability(device, ComputeCapability::parse(*cell++).value_or(ComputeCapability{}), Origin::Reported);
        for (const NumberColumn& column : numberColumns) {
            if (const auto number = toInteger(*cell++)) {
                device.set(column.key, *number * column.scale, column.origin);
            }
        }
        device.set("figures_source", *cell);
        applyRecording(device, recordings);
        device.complete();
    }
    return devices;
}

} // namespace

std::string shortName(std::string name) {
    for (const std::string_view brand : {"nvidia", "geforce", "tesla"}) {
        if (const auto at = lowerCase(name).find(brand); at != std::string::npos) {
            name.erase(at, brand.size());
        }
    }
    return std::string(trimmed(name));
}

std::span<const Device> catalogGpus() {
    static const std::vector<Device> devices = readGpus();
    return devices;
}

std::span<const Device> catalogArchitectures() {
    static const auto devices = [] {
        std::vector<Device> all;
        for (const Architecture& row : architectures()) {
            Device& device = all.emplace_back(DeviceSource::Architecture);
            device.set("name", row.capability.targetName(), Origin::Architecture);
            device.set("figures_source", std::string(row.sources), Origin::Architecture);
            setCapability(device, row.capability, Origin::Architecture);
            device.complete();
        }
        return all;
    }();
    return devices;
}

const Device* findInCatalog(std::string_view name) {
    if (const auto capability = ComputeCapability::parse(name)) {
        const Architecture* row = findArchitecture(*capability);
        return row != nullptr ? &catalogArchitectures()[row - architectures().data()] : nullptr;
    }
    std::string wanted = comparableName(name);
    for (const auto& [alias, fullName] : aliases) {
        if (wanted == alias) {
            wanted = comparableName(fullName);
        }
    }
    const auto found =
        std::ranges::find(catalogGpus(), wanted, [](const Device& device) { return comparableName(device.name()); });
    return found != catalogGpus().end() ? &*found : nullptr;
}

const Device& catalogDevice(std::string_view name) {
    if (const Device* device = findInCatalog(name)) {
        return *device;
    }
    std::vector<std::string> names;
    for (const auto devices : {catalogGpus(), catalogArchitectures()}) {
        for (const Device& device : devices) {
            names.push_back(shortName(device.name()));
        }
    }
    auto nearest = nearestNames(shortName(std::string(name)), names);
    std::ranges::transform(nearest, nearest.begin(), inQuotes);
    throw InputError(fmt::format("unknown device {}; {}", inQuotes(name),
                                 nearest.empty() ? "`warpfit-cli devices --catalog` lists the names"
                                                 : fmt::format("did you mean {}?", listInWords(nearest, "or"))));
}

} // namespace warpfit
