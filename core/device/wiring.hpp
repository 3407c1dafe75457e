#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpfit {

/// How far apart two devices are over PCIe, nearest first.
enum class PcieRoute : std::uint8_t { OneSwitch, Switches, HostBridge, NumaNode, System };

/// "PIX", "PXB", "PHB", "NODE" or "SYS", as `nvidia-smi topo -m` spells it.
std::string_view routeKey(PcieRoute route);
std::optional<PcieRoute> routeWithKey(std::string_view key);

struct GpuLink {
    int nvLinks = 0;
    std::optional<PcieRoute> route; ///< nvidia-smi hides it behind NVLinks.

    /// "NV18", or else the route's key.
    [[nodiscard]] std::string kind() const;

    bool operator==(const GpuLink&) const = default;
};

struct Nic {
    std::string name;
    std::map<int, PcieRoute> routes; ///< To each board, by its ordinal.

    bool operator==(const Nic&) const = default;
};

/// What `nvidia-smi topo -m` tells of a host.
struct Wiring {
    std::map<std::pair<int, int>, GpuLink> links; ///< By the boards' ordinals, the lower first.
    std::vector<Nic> nics;

    [[nodiscard]] bool isEmpty() const { return links.empty() && nics.empty(); }
    /// Null if it is not known.
    [[nodiscard]] const GpuLink* between(int first, int second) const;
    /// Whether the two give some pair different numbers of NVLinks. One without any may be `topo -mp`.
    [[nodiscard]] bool contradicts(const Wiring& other) const;
    /// Fills in what it lacks.
    void take(const Wiring& more);

    bool operator==(const Wiring&) const = default;
};

} // namespace warpfit
