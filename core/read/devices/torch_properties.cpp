#include "warpfit/device/other_vendor.hpp"
#include "warpfit/read/devices/printed_gpus.hpp"
#include "warpfit/read/logs/passages.hpp"
#include "warpfit/read/readers.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace warpfit {
namespace {

using TorchFields = std::map<std::string, std::string, std::less<>>;

/// `name='A, B', major=8, …)`. A value that the text ends within is left out.
TorchFields torchFieldsIn(std::string text) {
    for (const char* quote : {"\"", "‘", "’", "“", "”", "&#x27;", "&#39;"}) {
        text = replaced(text, quote, "'");
    }
    TorchFields fields;
    std::string_view rest = text;
    for (auto equals = rest.find('='); equals != std::string_view::npos; equals = rest.find('=')) {
        const std::string key = withoutBlanks(rest.substr(0, equals));
        rest = trimmed(rest.substr(equals + 1));
        const bool isQuoted = rest.starts_with('\'');
        const auto end = rest.find_first_of(",)", isQuoted ? rest.find('\'', 1) : 0);
        if (end == std::string_view::npos) {
            break;
        }
        std::string& value = fields[key];
        if (isQuoted) {
            foldBlanks(replaced(rest.substr(1, rest.find('\'', 1) - 1), "\n", " "), value);
        } else {
            value = withoutBlanks(rest.substr(0, end));
        }
        if (rest[end] == ')') {
            break;
        }
        rest.remove_prefix(end + 1);
    }
    return fields;
}

std::string_view torchText(const TorchFields& fields, std::string_view key) {
    const auto found = fields.find(key);
    return found != fields.end() ? std::string_view(found->second) : "";
}

std::optional<std::int64_t> torchNumber(const TorchFields& fields, std::string_view key) {
    constexpr std::int64_t largest = 100'000'000;
    const std::string_view text = torchText(fields, key);
    const auto number = toInteger(text.substr(0, text.find("MB")));
    return number >= 0 && number <= largest ? number : std::nullopt;
}

Device deviceFromTorch(const TorchFields& fields, int ordinal) {
    constexpr auto keys = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"major", "compute_capability_major"},
        {"minor", "compute_capability_minor"},
        {"multi_processor_count", "multiprocessors"},
        {"pci_domain_id", "pci_domain"},
        {"pci_bus_id", "pci_bus"},
        {"pci_device_id", "pci_device"},
    });
    Device device(DeviceSource::File, ordinal);
    const std::string name = singleLine(torchText(fields, "name"));
    // ROCm may give no name, or one without AMD in it; CUDA builds repeat the name as the architecture.
    const std::string_view architecture = torchText(fields, "gcnArchName");
    if (architecture.starts_with("gfx") && !otherVendorRefusal(name)) {
        device.set("name",
                   std::string(trimmed(fmt::format("{} {}", name, architecture.substr(0, architecture.find(':'))))));
    } else if (!name.empty()) {
        device.set("name", name);
    }
    for (const auto& [theirs, ours] : keys) {
        if (const auto number = torchNumber(fields, theirs)) {
            device.set(ours, *number);
        }
    }
    // Its MB are whole MiB, rounded down.
    if (const auto mebibytes = torchNumber(fields, "total_memory")) {
        device.set("global_memory_bytes", *mebibytes * mebibyte, Origin::Derived);
    }
    const bool isSlice = contains(name, " MIG ");
    if (isSlice) {
        device.set("mig_slice", 1);
    }
    if (const std::string_view uuid = torchText(fields, "uuid"); !uuid.empty()) {
        device.set("uuid", fmt::format("{}-{}", isSlice ? "MIG" : "GPU", singleLine(uuid)));
    }
    return device;
}

} // namespace

bool hasTorchProperties(std::string_view head) {
    return contains(head, "cudadeviceproperties(");
}

void readTorchProperties(const InputFile& input, Sink& sink) {
    // Sources and notes quote it, and a folder has many of those.
    if (!input.isChosen) {
        return;
    }
    Host host;
    PrintedGpus printed(input, sink);
    std::set<std::string> uuids;
    forEachPassage(input.lines(), "CudaDeviceProperties(", [&](const Passage& passage) {
        const TorchFields fields = torchFieldsIn(std::string(passage.after));
        const std::string uuid(torchText(fields, "uuid"));
        // A format string has no number, and every rank may print the same GPU.
        if ((!torchNumber(fields, "major") && !torchNumber(fields, "total_memory")) ||
            (!uuid.empty() && !uuids.insert(uuid).second)) {
            return;
        }
        input_limits::check(std::max(host.devices.size() + 1, uuids.size()), input_limits::devicesPerFile, "devices");
        Device device = deviceFromTorch(fields, static_cast<int>(host.devices.size()));
        if (!printed.complete(device)) {
            return;
        }
        // The catalog's size is better, since this one makes 5 MB of 5.5.
        if (const auto mebibytes = torchNumber(fields, "L2_cache_size");
            mebibytes && *mebibytes > 0 && device.number("l2_cache_bytes").value_or(0) / mebibyte != *mebibytes) {
            device.set("l2_cache_bytes", *mebibytes * mebibyte, Origin::Derived);
        }
        host.devices.push_back(device);
    });
    if (!host.devices.empty()) {
        sink.addHost(input, std::move(host));
    }
}

} // namespace warpfit
