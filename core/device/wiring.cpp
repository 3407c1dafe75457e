#include "warpfit/device/wiring.hpp"

#include <algorithm>
#include <array>

namespace warpfit {
namespace {

constexpr std::array<std::string_view, 5> routeKeys{"PIX", "PXB", "PHB", "NODE", "SYS"};

} // namespace

std::string_view routeKey(PcieRoute route) {
    return routeKeys.at(static_cast<std::size_t>(route));
}

std::optional<PcieRoute> routeWithKey(std::string_view key) {
    const auto* found = std::ranges::find(routeKeys, key);
    return found != routeKeys.end() ? std::optional(static_cast<PcieRoute>(found - routeKeys.begin())) : std::nullopt;
}

std::string GpuLink::kind() const {
    return nvLinks == 0 && route ? std::string(routeKey(*route)) : "NV" + std::to_string(nvLinks);
}

const GpuLink* Wiring::between(int first, int second) const {
    const auto found = links.find(std::minmax(first, second));
    return found != links.end() ? &found->second : nullptr;
}

bool Wiring::contradicts(const Wiring& other) const {
    const auto hasNvLinks = [](const auto& entry) { return entry.second.nvLinks > 0; };
    return std::ranges::any_of(links, hasNvLinks) && std::ranges::any_of(other.links, hasNvLinks) &&
           std::ranges::any_of(links, [&other](const auto& entry) {
               const GpuLink* theirs = other.between(entry.first.first, entry.first.second);
               return theirs != nullptr && theirs->nvLinks != entry.second.nvLinks;
           });
}

void Wiring::take(const Wiring& more) {
    for (const auto& [pair, link] : more.links) {
        GpuLink& known = links[pair];
        // `topo -mp` shows the routes without the NVLinks.
        known = {std::max(known.nvLinks, link.nvLinks), known.route ? known.route : link.route};
    }
    if (nics.empty()) {
        nics = more.nics;
    }
}

} // namespace warpfit
