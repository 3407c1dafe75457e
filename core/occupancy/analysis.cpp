#include "warpfit/occupancy/analysis.hpp"

#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {

std::optional<bool> Analysis::canRun() const {
    return occupancy ? std::optional(std::ranges::none_of(notes, &Note::preventsLaunch)) : std::nullopt;
}

Analysis analyze(const Device& device, const Launch& launch) {
    validate(launch);
    Analysis analysis{.launch = launch, .limits = limitsOf(device)};
    if (!analysis.limits) {
        analysis.notes.push_back({"not_modelled", whyNotModelled(device)});
        return analysis;
    }
    const GpuLimits& limits = *analysis.limits;
    analysis.occupancy = evaluate(limits, launch);
    analysis.clusters = clusterFit(limits, launch);
    analysis.waves = wavesOf(limits, launch);
    if (device.number("cooperative_launch") != 0) {
        analysis.largestCooperativeGrid = residentBlocks(limits, launch);
    }
    analysis.notes = notesFor(limits, launch);
    return analysis;
}

std::string headline(const Analysis& analysis) {
    if (!analysis.occupancy) {
        return "Not modelled";
    }
    return analysis.canRun() == true ? formatPercent(analysis.occupancy->fraction()) : "Cannot run";
}

std::string describeResidency(const Occupancy& occupancy) {
    return fmt::format("{} · {} of {} warps", formatCount(occupancy.blocksPerSm, "block"), occupancy.warpsPerSm(),
                       occupancy.maxWarpsPerSm);
}

} // namespace warpfit
