#include "warpfit/workload/device_name.hpp"

#include "warpfit/device/catalog.hpp"
#include "warpfit/device/gpu_names.hpp"
#include "warpfit/gpu/enumerate.hpp"
#include "warpfit/read/examples.hpp"
#include "warpfit/support/containers.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <cstdlib>
#include <fmt/format.h>
#include <map>
#include <mutex>

namespace warpfit {
namespace {

// Longer numbers are attempts at a model's name, such as 3090.
constexpr std::int64_t largestOrdinal = 99;

bool pathExists(const std::filesystem::path& path) {
    std::error_code ignored;
    return path == "-" || std::filesystem::exists(path, ignored) ||
           (namesExample(path) && !contains(path.native(), "#"));
}

Device liveDevice(int ordinal) {
    // Starting the driver can take seconds, and a script may name its GPU in a loop.
    static std::mutex mutex;
    static std::map<std::string, Device> devicesByNumbering;
    std::string key = std::to_string(ordinal);
    for (const char* variable : {"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER"}) {
        const char* value = std::getenv(variable);
        key += value != nullptr ? fmt::format(" {}={}", variable, value) : "";
    }
    const std::scoped_lock lock(mutex);
    try {
        if (!devicesByNumbering.contains(key)) {
            devicesByNumbering.emplace(key, askApart(enumerateGpus).withOrdinal(ordinal));
        }
        return devicesByNumbering.at(key);
    } catch (const UnavailableError& error) {
        throw UnavailableError(fmt::format("{} A catalog device such as H200 or sm_90 needs no GPU.", error.what()));
    }
}

FoundDevices devicesInFile(const std::filesystem::path& path, std::optional<std::int64_t> ordinal) {
    FoundDevices found = devicesIn(openFiles(std::array{Source(FileSource{path})}));
    if (!ordinal) {
        return found;
    }
    for (std::size_t position = 0; position < found.devices.size(); ++position) {
        if (found.devices[position].ordinal().value_or(static_cast<int>(position)) == ordinal) {
            // What kept others from being read does not touch this one.
            moveOnto(found.errors, found.warnings);
            return {.devices = {found.devices[position]}, .warnings = found.errors};
        }
    }
    throw InputError(fmt::format("{} holds no device {}", displayName(path), *ordinal));
}

} // namespace

std::optional<int> liveOrdinal(std::string_view name) {
    constexpr std::string_view pytorchPrefix = "cuda:";
    const auto number = toInteger(trimmed(name.substr(name.starts_with(pytorchPrefix) ? pytorchPrefix.size() : 0)));
    return number && *number >= 0 && *number <= largestOrdinal ? std::optional(static_cast<int>(*number))
                                                               : std::nullopt;
}

bool namesExistingFile(std::string_view name) {
    const auto capability = ComputeCapability::parse(name);
    const bool isArchitecture = capability && findArchitecture(*capability) != nullptr;
    return pathExists(name) && !liveOrdinal(name) && !isArchitecture && !isWholeGpuName(name);
}

FoundDevices devicesIn(OpenedFiles opened) {
    requireAllRead(opened.unread);
    FoundDevices found;
    for (OpenedFile& file : opened.files) {
        if (file.devices.empty()) {
            const bool saysWhy = !file.hosts.empty() && !file.gaps.empty();
            throw InputError(saysWhy ? file.gaps.front() : displayName(file.source.path) + " holds no devices");
        }
        moveOnto(found.devices, file.devices);
        moveOnto(found.hosts, file.hosts);
        moveOnto(found.warnings, file.warnings);
        moveOnto(found.errors, file.errors);
        moveOnto(found.gaps, file.gaps);
    }
    return found;
}

FoundDevices namedDevices(std::string_view name) {
    if (const auto ordinal = liveOrdinal(name)) {
        return {{liveDevice(*ordinal)}};
    }
    if (const Device* device = namesExistingFile(name) ? nullptr : findInCatalog(name)) {
        return {{*device}};
    }
    const auto hash = name.rfind('#');
    const auto ordinal =
        hash == std::string_view::npos || pathExists(name) ? std::nullopt : toInteger(name.substr(hash + 1));
    const std::filesystem::path path = ordinal ? name.substr(0, hash) : name;
    if (pathExists(path) || path.has_parent_path() || path.extension() == ".json" || path.extension() == ".txt") {
        return devicesInFile(path, ordinal);
    }
    return {{catalogDevice(name)}};
}

Device namedDevice(std::string_view name, std::vector<std::string>& notes) {
    FoundDevices found = namedDevices(name);
    moveOnto(notes, found.errors);
    moveOnto(notes, found.warnings);
    return found.devices.front();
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
