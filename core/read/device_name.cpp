#include "warpfit/read/device_name.hpp"

#include "warpfit/device/catalog.hpp"
#include "warpfit/read/open_file.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

// Longer numbers are attempts at a model's name, such as 3090.
constexpr std::int64_t largestOrdinal = 99;

bool pathExists(const std::filesystem::path& path) {
    std::error_code ignored;
    return path == "-" || std::filesystem::exists(path, ignored);
}

std::vector<Device> devicesInFile(const std::filesystem::path& path, std::optional<std::int64_t> ordinal,
                                  std::vector<std::string>& gaps) {
    const OpenedFile file = openFile(path);
    if (!ordinal && !file.devices.empty()) {
        gaps.insert(gaps.end(), file.errors.begin(), file.errors.end());
        gaps.insert(gaps.end(), file.gaps.begin(), file.gaps.end());
        return file.devices;
    }
    for (std::size_t position = 0; position < file.devices.size(); ++position) {
        if (file.devices[position].ordinal().value_or(static_cast<int>(position)) == ordinal) {
            return {file.devices[position]};
        }
    }
    throw InputError(
        fmt::format("{} holds no device{}", displayName(path), ordinal ? fmt::format(" {}", *ordinal) : ""));
}

} // namespace

std::optional<int> liveOrdinal(std::string_view name) {
    const auto number = toInteger(trimmed(name));
    return number && *number >= 0 && *number <= largestOrdinal ? std::optional(static_cast<int>(*number))
                                                               : std::nullopt;
}

Device storedDevice(std::string_view name) {
    std::vector<std::string> gaps;
    return storedDevices(name, gaps).front();
}

std::vector<Device> storedDevices(std::string_view name, std::vector<std::string>& gaps) {
    if (const Device* device = findInCatalog(name)) {
        return {*device};
    }
    const auto hash = name.rfind('#');
    const auto ordinal =
        hash == std::string_view::npos || pathExists(name) ? std::nullopt : toInteger(name.substr(hash + 1));
    const std::filesystem::path path = ordinal ? name.substr(0, hash) : name;
    if (pathExists(path) || path.has_parent_path() || path.extension() == ".json" || path.extension() == ".txt") {
        return devicesInFile(path, ordinal, gaps);
    }
    return {catalogDevice(name)};
}

std::string commandLineName(const Device& device) {
    switch (device.source()) {
    case DeviceSource::Live:
        if (const auto ordinal = device.ordinal()) {
            return std::to_string(*ordinal);
        }
        break;
    case DeviceSource::Catalog:
    case DeviceSource::Architecture: return device.name();
    case DeviceSource::File: break;
    }
    return device.capability().value_or(ComputeCapability{}).targetName();
}

} // namespace warpfit
