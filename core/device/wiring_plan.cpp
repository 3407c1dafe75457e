#include "warpfit/device/wiring_plan.hpp"

#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace warpfit {
namespace {

// Hopper's and Blackwell's.
constexpr int mostNvLinksOfGpu = 18;

/// For each board and then each NIC, the first of those that routes no longer than `farthest` join it to.
std::vector<std::size_t> groupsWithin(const Host& host, PcieRoute farthest) {
    std::map<int, std::size_t> placeOf;
    for (const Board& board : host.boards) {
        placeOf.emplace(board.ordinal, &board - host.boards.data());
    }
    std::vector<std::size_t> groups(host.boards.size() + host.wiring.nics.size());
    std::iota(groups.begin(), groups.end(), 0);
    const auto join = [&](std::size_t place, int ordinal) {
        if (placeOf.contains(ordinal) && groups[place] != groups[placeOf[ordinal]]) {
            const auto [kept, dropped] = std::minmax({groups[place], groups[placeOf[ordinal]]});
            std::ranges::replace(groups, dropped, kept);
        }
    };
    for (const auto& [pair, link] : host.wiring.links) {
        if (link.route && *link.route <= farthest && placeOf.contains(pair.first)) {
            join(placeOf[pair.first], pair.second);
        }
    }
    for (std::size_t nic = 0; nic < host.wiring.nics.size(); ++nic) {
        for (const auto& [ordinal, route] : host.wiring.nics[nic].routes) {
            if (route <= farthest) {
                join(host.boards.size() + nic, ordinal);
            }
        }
    }
    return groups;
}

bool crossesNumaNodes(const Wiring& wiring) {
    const auto isFar = [](const auto& entry) { return entry.second == PcieRoute::System; };
    return std::ranges::any_of(wiring.links,
                               [](const auto& entry) { return entry.second.route == PcieRoute::System; }) ||
           std::ranges::any_of(wiring.nics,
                               [&isFar](const Nic& nic) { return std::ranges::any_of(nic.routes, isFar); });
}

bool isPlaced(const Host& host, const Board& board) {
    const auto isLinked = [&](const Board& peer) {
        return host.wiring.between(board.ordinal, peer.ordinal) != nullptr;
    };
    const auto isRouted = [&board](const Nic& nic) { return nic.routes.contains(board.ordinal); };
    return board.has(Fact::NumaNode) || board.has(Fact::CpuAffinity) || std::ranges::any_of(host.boards, isLinked) ||
           std::ranges::any_of(host.wiring.nics, isRouted);
}

std::optional<std::int64_t> lowerOfBoth(std::optional<std::int64_t> first, std::optional<std::int64_t> second) {
    return first && second ? std::optional(std::min(*first, *second)) : std::nullopt;
}

void describeNvLinks(const Host& host, const Board& first, const Board& second, std::int64_t links, GpuPath& path) {
    constexpr std::int64_t perMega = 1'000'000;
    links = std::min(
        {links, first.number(Fact::ActiveNvLinks).value_or(links), second.number(Fact::ActiveNvLinks).value_or(links)});
    path.route = formatCount(links, "NVLink") + (hasNvSwitch(host) ? " through NVSwitch" : "");
    if (const auto each =
            lowerOfBoth(first.number(Fact::NvLinkMegabytesPerSecond), second.number(Fact::NvLinkMegabytesPerSecond))) {
        path.peakBytesPerSecond = links * *each * perMega;
    }
}

std::string pcieLinkText(std::optional<std::int64_t> generation, std::optional<std::int64_t> width) {
    const std::string lanes = width ? fmt::format("×{}", *width) : "";
    return generation ? fmt::format("Gen {}{}{}", *generation, width ? " " : "", lanes) : lanes;
}

} // namespace

std::string WiringPlan::Node::title() const {
    if (!isKnown) {
        return "Host";
    }
    const std::string cpuText = cpus.empty() ? "" : "CPUs " + cpus;
    if (number) {
        return fmt::format("NUMA node {}{}{}", *number, cpus.empty() ? "" : ", ", cpuText);
    }
    return cpus.empty() ? "A NUMA node" : cpuText;
}

int mostNvLinksToPeer(const Host& host, int ordinal) {
    int most = 0;
    for (const Board& peer : host.boards) {
        if (const GpuLink* link = host.wiring.between(ordinal, peer.ordinal)) {
            most = std::max(most, link->nvLinks);
        }
    }
    return most;
}

bool hasNvSwitch(const Host& host) {
    std::map<int, int> linksOfGpu;
    for (const auto& [pair, link] : host.wiring.links) {
        linksOfGpu[pair.first] += link.nvLinks;
        linksOfGpu[pair.second] += link.nvLinks;
    }
    return std::ranges::any_of(host.boards, [&linksOfGpu](const Board& board) {
        return board.shows(Fact::SwitchNvLinks) || linksOfGpu[board.ordinal] > mostNvLinksOfGpu;
    });
}

WiringPlan planWiring(const Host& host) {
    WiringPlan plan{.hasNvSwitch = hasNvSwitch(host)};
    const auto switches = groupsWithin(host, PcieRoute::Switches);
    const auto sockets = groupsWithin(host, PcieRoute::NumaNode);
    const bool hasSeveralSockets = crossesNumaNodes(host.wiring);
    // A node is known by its number, else by its CPUs, else by the routes.
    std::map<std::string, std::size_t> nodePlaces;
    std::map<std::size_t, std::pair<std::size_t, std::size_t>> branchPlaces;
    for (std::size_t place = 0; place < switches.size(); ++place) {
        const bool isGpu = place < host.boards.size();
        const std::size_t guide = isGpu ? place : sockets[place];
        const Board board = guide < host.boards.size() ? host.boards[guide] : Board();
        const std::string cpus = board.text(Fact::CpuAffinity).value_or("");
        const std::size_t socket = hasSeveralSockets ? std::min(sockets[place], host.boards.size()) : 0;
        const bool isKnown = !isGpu || isPlaced(host, board);
        const std::string key =
            isKnown ? board.text(Fact::NumaNode).value_or(cpus.empty() ? fmt::format("#{}", socket) : cpus) : "";
        if (!branchPlaces.contains(switches[place])) {
            const auto [node, isNew] = nodePlaces.emplace(key, plan.nodes.size());
            if (isNew) {
                plan.nodes.push_back({.number = board.number(Fact::NumaNode), .cpus = cpus, .isKnown = isKnown});
            }
            branchPlaces[switches[place]] = {node->second, plan.nodes[node->second].branches.size()};
            plan.nodes[node->second].branches.emplace_back();
        }
        const auto [node, branchPlace] = branchPlaces[switches[place]];
        WiringPlan::Branch& branch = plan.nodes[node].branches[branchPlace];
        branch.isSwitch = switches[place] != place;
        if (isGpu) {
            branch.gpus.push_back(board.ordinal);
        } else {
            branch.nics.push_back(host.wiring.nics[place - host.boards.size()].name);
        }
    }
    return plan;
}

GpuPath pathBetween(const Host& host, int first, int second) {
    constexpr std::array routeWords{"one PCIe switch", "several PCIe switches", "the CPU's PCIe host bridge",
                                    "PCIe and two host bridges of one NUMA node",
                                    "PCIe and the link between NUMA nodes"};
    const std::string ends = fmt::format("GPU {} to GPU {}", first, second);
    const GpuLink* link = host.wiring.between(first, second);
    const Board* from = host.board(first);
    const Board* to = host.board(second);
    if (from != nullptr && to != nullptr && (from->hasFailed() || to->hasFailed())) {
        return {.kind = link != nullptr ? link->kind() : "",
                .text = fmt::format("{}: no data moves while GPU {} is out of order.", ends,
                                    from->hasFailed() ? first : second)};
    }
    if (link == nullptr || from == nullptr || to == nullptr) {
        return {.text = ends + ": the path is not known. `nvidia-smi topo -m` gives it."};
    }
    GpuPath path{link->kind()};
    std::string caveat;
    if (link->nvLinks > 0 || !link->route) {
        describeNvLinks(host, *from, *to, link->nvLinks, path);
    } else {
        path.route = routeWords.at(static_cast<std::size_t>(*link->route));
        path.peakBytesPerSecond = lowerOfBoth(pcieBytesPerSecond(*from), pcieBytesPerSecond(*to));
        caveat = *link->route >= PcieRoute::HostBridge ? " Copies through a CPU can be well below that." : "";
    }
    const std::string rate =
        path.peakBytesPerSecond
            ? fmt::format("At most {} each way.{}", linkRateText(*path.peakBytesPerSecond), caveat)
            : fmt::format("Its rate was not read: `nvidia-smi {}` gives it.", link->nvLinks > 0 ? "nvlink -s" : "-q");
    path.text = fmt::format("{}: {}, over {}. {}", ends, path.kind, path.route, rate);
    return path;
}

std::string peerAccessText(const Host& host, int first, int second) {
    const auto isOn = [&host](int cudaOrdinal, int gpu) {
        const auto device = std::ranges::find(host.devices, cudaOrdinal, &Device::ordinal);
        return device != host.devices.end() && host.boardHolding(*device) == host.board(gpu);
    };
    for (const PeerAccess& peer : host.peers) {
        if (isOn(peer.from, first) && isOn(peer.to, second)) {
            return peer.isPossible ? " CUDA allows peer access."
                                   : " CUDA allows no peer access, so copies go through host memory.";
        }
    }
    return {};
}

std::optional<std::int64_t> pcieBytesPerSecond(const Board& board) {
    // PCI-SIG's transfer rates less their encodings: 8b/10b, 128b/130b, and 242 of a flit's 256 bytes.
    constexpr std::array<std::int64_t, 6> laneBytesPerSecond{250'000'000,   500'000'000,   984'615'385,
                                                             1'969'230'769, 3'938'461'538, 7'562'500'000};
    const std::int64_t generation = board.number(Fact::PcieMaxGeneration).value_or(0);
    const std::int64_t width = board.number(Fact::PcieWidth).value_or(0);
    constexpr std::int64_t mostLanes = 32;
    if (generation < 1 || generation > std::ssize(laneBytesPerSecond) || width < 1 || width > mostLanes) {
        return std::nullopt;
    }
    return laneBytesPerSecond.at(generation - 1) * width;
}

std::string pcieText(const Board& board) {
    std::string now = pcieLinkText(board.number(Fact::PcieGeneration), board.number(Fact::PcieWidth));
    const std::string most = pcieLinkText(board.number(Fact::PcieMaxGeneration), board.number(Fact::PcieMaxWidth));
    if (now.empty()) {
        return most.empty() ? "" : "up to " + most;
    }
    if (most.empty() || most == now || (!board.has(Fact::PcieMaxWidth) && now.starts_with(most))) {
        return now;
    }
    const bool isFullSpeed = board.number(Fact::PcieGeneration) == board.number(Fact::PcieMaxGeneration);
    return fmt::format("{} of {}", now,
                       isFullSpeed ? pcieLinkText(std::nullopt, board.number(Fact::PcieMaxWidth)) : most);
}

std::string nvLinkText(const Board& board) {
    const auto active = board.number(Fact::ActiveNvLinks);
    if (!active) {
        return {};
    }
    const std::int64_t all = board.number(Fact::NvLinks).value_or(*active);
    if (*active == 0) {
        return "none active";
    }
    return all > *active ? fmt::format("{} of {} links", *active, all) : formatCount(*active, "link");
}

std::string linkRateText(std::int64_t bytesPerSecond) {
    const double gigabytes = static_cast<double>(bytesPerSecond) / 1e9;
    return formatDecimal(gigabytes, gigabytes < 100 ? 1 : 0) + " GB/s";
}

} // namespace warpfit
