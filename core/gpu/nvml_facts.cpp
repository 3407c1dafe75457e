#include "warpfit/gpu/nvml_facts.hpp"

#include "warpfit/device/host.hpp"

#include <algorithm>
#include <set>

namespace warpfit {
namespace {

using namespace nvml;

/// Sets what a call gives, and leaves absent what it refuses.
struct Filler {
    Device& device;
    Handle handle;

    void text(const char* key, const TextCall& call) const {
        if (const auto value = textOf(call, handle)) {
            device.set(key, *value);
        }
    }
    void number(const char* key, const NumberCall& call) const {
        if (unsigned value = 0; call(handle, &value) == success) {
            device.set(key, std::int64_t{value});
        }
    }
    void identity(const Library& library) const {
        text("name", library.name);
        text("uuid", library.uuid);
        if (Memory memory{}; library.memory(handle, &memory) == success) {
            device.set("nvml_memory_bytes", static_cast<std::int64_t>(memory.total));
        }
    }
};

void readLinks(const Library& library, const Filler& fill) {
    if (PciInfo pci{}; library.pciInfo(fill.handle, &pci) == success) {
        fill.device.set("pci_domain", std::int64_t{pci.domain});
        fill.device.set("pci_bus", std::int64_t{pci.bus});
        fill.device.set("pci_device", std::int64_t{pci.device});
    }
    fill.number("pcie_generation", library.linkGeneration);
    fill.number("pcie_width", library.linkWidth);
    fill.number("pcie_max_generation", library.maxLinkGeneration);
    fill.number("pcie_max_width", library.maxLinkWidth);
    std::int64_t links = 0;
    std::int64_t active = 0;
    for (unsigned link = 0; link < mostNvLinks; ++link) {
        if (unsigned state = 0; library.nvLinkState(fill.handle, link, &state) == success) {
            fill.device.set("nvlinks", ++links);
            fill.device.set("nvlinks_active", active += state != 0 ? 1 : 0);
        }
    }
}

void readSettings(const Library& library, const Filler& fill) {
    fill.number("power_limit_milliwatts", library.powerLimit);
    fill.number("default_power_limit_milliwatts", library.defaultPowerLimit);
    fill.number("persistence_mode", library.persistenceMode);
    unsigned now = 0;
    unsigned pending = 0;
    if (library.eccMode(fill.handle, &now, &pending) == success) {
        fill.device.set("ecc_enabled", std::int64_t{now});
        fill.device.set("ecc_after_reboot", std::int64_t{pending});
    }
    if (library.migMode(fill.handle, &now, &pending) == success) {
        fill.device.set("mig_mode", std::int64_t{now});
    }
    if (library.maxClock(fill.handle, smClock, &now) == success) {
        fill.device.set("max_sm_clock_khz", std::int64_t{now} * 1000);
    }
}

/// CUDA's has no prefix of its own, and NVML's starts with GPU- or MIG-.
std::optional<std::string> bareUuid(const Device& device) {
    const auto uuid = device.text("uuid");
    return uuid ? std::optional(uuid->substr(uuid->find('-') + 1)) : std::nullopt;
}

bool isAtSameAddress(const Device& first, const Device& second) {
    return std::ranges::all_of(std::array{"pci_domain", "pci_bus", "pci_device"}, [&](const char* key) {
        return first.get(key) && first.number(key) == second.number(key);
    });
}

void addFacts(Device& device, const Device& facts) {
    // CUDA sees a slice that NVML would not list for this user.
    const bool isUnlistedSlice = facts.number("mig_mode") == 1 && !isMigSlice(facts);
    for (const Property& property : properties()) {
        const auto& fact = facts.get(property);
        const bool isOfWholeGpu = property.key == "uuid" || property.key == "nvml_memory_bytes";
        if (fact && fact->origin == Origin::Reported && !device.get(property) && !(isUnlistedSlice && isOfWholeGpu)) {
            device.set(property, fact->value);
        }
    }
    if (isUnlistedSlice) {
        device.set("mig_slice", 1);
    }
    if (const auto uuid = bareUuid(device); uuid && isMigSlice(device)) {
        device.set("uuid", "MIG-" + *uuid);
    }
}

} // namespace

Device nvmlDevice(const Library& library, Handle gpu, Handle slice) {
    Device device(DeviceSource::Live);
    const Filler board{device, gpu};
    if (const auto version = textOf(library.driverVersion)) {
        device.set("driver_version", *version);
    }
    if (int major = 0, minor = 0; library.capability(gpu, &major, &minor) == success) {
        device.set("compute_capability_major", major);
        device.set("compute_capability_minor", minor);
    }
    board.number("nvml_index", library.index);
    board.text("serial_number", library.serial);
    board.text("vbios_version", library.vbios);
    readLinks(library, board);
    readSettings(library, board);
    const Filler own{device, slice != nullptr ? slice : gpu};
    own.identity(library);
    if (slice != nullptr) {
        device.set("mig_slice", 1);
        own.number("mig_gpu_instance", library.gpuInstance);
        own.number("mig_compute_instance", library.computeInstance);
        if (SliceAttributes attributes{}; library.sliceAttributes(slice, &attributes) == success) {
            device.set("multiprocessors", std::int64_t{attributes.multiprocessors});
        }
    }
    return device;
}

std::optional<std::size_t> findNvmlDevice(const Device& device, std::span<const Device> listed) {
    const auto uuid = bareUuid(device);
    auto found = uuid ? std::ranges::find(listed, uuid, bareUuid) : listed.end();
    if (found == listed.end()) {
        found = std::ranges::find_if(listed, [&](const Device& each) { return isAtSameAddress(device, each); });
    }
    // Orin's NVML gives neither a matching UUID nor an address.
    if (found == listed.end() && listed.size() == 1 && device.number("integrated") == 1) {
        return 0;
    }
    return found == listed.end() ? std::nullopt : std::optional<std::size_t>(found - listed.begin());
}

std::vector<Device> mergeNvmlDevices(std::vector<Device>& cudaDevices, std::span<const Device> listed,
                                     bool mayBeHidden) {
    std::set<std::size_t> merged;
    for (Device& device : cudaDevices) {
        if (const auto position = findNvmlDevice(device, listed)) {
            addFacts(device, listed[*position]);
            if (isMigSlice(device) == isMigSlice(listed[*position])) {
                merged.insert(*position);
            }
        }
    }
    std::vector<Device> others;
    for (std::size_t position = 0; position < listed.size(); ++position) {
        if (!merged.contains(position)) {
            Device& device = others.emplace_back(listed[position]);
            const bool isSplit = device.number("mig_mode") == 1 && !isMigSlice(device);
            const Visibility whole = mayBeHidden ? Visibility::Hidden : Visibility::Unavailable;
            device.set("cuda_visibility", static_cast<int>(isSplit ? Visibility::SplitIntoSlices : whole));
            device.complete();
        }
    }
    return others;
}

} // namespace warpfit
