#include "warpfit/gpu/pci_tree.hpp"

#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

namespace warpfit {
namespace {

namespace fs = std::filesystem;

std::string attributeOf(const fs::path& device, const char* name) {
    std::string line;
    std::getline(std::ifstream(device / name), line);
    return line;
}

/// In order of their names; none where the folder cannot be read.
std::set<fs::path> entriesOf(const fs::path& folder) {
    std::set<fs::path> entries;
    std::error_code error;
    for (fs::directory_iterator each(folder, error); !error && each != fs::directory_iterator();
         each.increment(error)) {
        entries.insert(each->path());
    }
    return entries;
}

struct PciPlace {
    std::vector<std::string> chain; ///< The host bridge, such as "pci0000:15", and each address down to the device.
    std::int64_t numaNode = -1;
};

/// Its chain is empty for a device that is not on PCI.
PciPlace placeOfDevice(const fs::path& device) {
    PciPlace place{.numaNode = toInteger(attributeOf(device, "numa_node")).value_or(-1)};
    std::error_code ignored;
    for (const fs::path& part : fs::canonical(device, ignored)) {
        const std::string name = part.string();
        if (name.starts_with("pci") && contains(name, ":")) {
            place.chain = {name};
        } else if (!place.chain.empty() && contains(name, ":")) {
            place.chain.push_back(name);
        }
    }
    return place;
}

PcieRoute routeBetween(const PciPlace& first, const PciPlace& second) {
    const auto [firstRest, secondRest] = std::ranges::mismatch(first.chain, second.chain);
    const auto shared = firstRest - first.chain.begin();
    if (shared == 0) {
        return first.numaNode == second.numaNode ? PcieRoute::NumaNode : PcieRoute::System;
    }
    if (shared == 1) {
        return PcieRoute::HostBridge;
    }
    // Under one switch, each has only its own port and itself.
    return first.chain.end() - firstRest <= 2 && second.chain.end() - secondRest <= 2 ? PcieRoute::OneSwitch
                                                                                      : PcieRoute::Switches;
}

/// Those for RDMA, as nvidia-smi lists them, or else the plain ones.
std::vector<Nic> nicsIn(const fs::path& sysfs, const std::map<int, PciPlace>& gpus) {
    constexpr std::size_t mostNics = 32;
    std::vector<Nic> nics;
    for (const char* kind : {"infiniband", "net"}) {
        for (const fs::path& entry : nics.empty() ? entriesOf(sysfs / "class" / kind) : std::set<fs::path>()) {
            const PciPlace place = placeOfDevice(entry / "device");
            std::error_code ignored;
            // A host can have hundreds of virtual functions on one card.
            if (place.chain.empty() || fs::exists(entry / "device/physfn", ignored) || nics.size() == mostNics) {
                continue;
            }
            Nic& nic = nics.emplace_back(Nic{entry.filename().string()});
            for (const auto& [ordinal, gpu] : gpus) {
                nic.routes[ordinal] = routeBetween(gpu, place);
            }
        }
    }
    return nics;
}

std::int64_t nvidiaGpusIn(const fs::path& devices) {
    return std::ranges::count_if(entriesOf(devices), [](const fs::path& device) {
        std::error_code ignored;
        return attributeOf(device, "vendor") == "0x10de" && attributeOf(device, "class").starts_with("0x03") &&
               !fs::exists(device / "physfn", ignored);
    });
}

} // namespace

void addPciTree(const fs::path& sysfs, Host& host) {
    const fs::path devices = sysfs / "bus/pci/devices";
    std::map<int, PciPlace> places;
    for (Board& board : host.boards) {
        const fs::path device = devices / lowerCase(board.text(Fact::PciAddress).value_or("none"));
        const PciPlace place = placeOfDevice(device);
        if (place.chain.empty()) {
            continue;
        }
        // Linux gives -1 where there is only one node.
        if (place.numaNode >= 0 || attributeOf(sysfs / "devices/system/node", "online") == "0") {
            board.facts[Fact::NumaNode] = std::max<std::int64_t>(place.numaNode, 0);
        }
        if (const std::string cpus = attributeOf(device, "local_cpulist"); !cpus.empty()) {
            board.facts[Fact::CpuAffinity] = cpus;
        }
        for (const auto& [ordinal, earlier] : places) {
            GpuLink& link = host.wiring.links[{ordinal, board.ordinal}];
            link.route = link.route.value_or(routeBetween(earlier, place));
        }
        places[board.ordinal] = place;
    }
    if (places.empty()) {
        return;
    }
    host.wiring.nics = nicsIn(sysfs, places);
    if (const std::int64_t onBus = nvidiaGpusIn(devices); onBus > std::ssize(host.boards)) {
        host.remarks.push_back(fmt::format(
            "The PCI bus has {} of NVIDIA's, and the driver lists {}. A container or a job sees only its own; "
            "otherwise look for NVRM in dmesg.",
            formatCount(onBus, "GPU"), host.boards.size()));
    }
}

} // namespace warpfit
