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
    analysis.reach = reachOf(limits, launch);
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
    if (analysis.canRun() != true) {
        return "Cannot run";
    }
    return formatPercent(analysis.reach ? analysis.reach->occupancy : analysis.occupancy->fraction());
}

std::string describeResidency(const Occupancy& occupancy) {
    return fmt::format("{} · {} of {} warps", formatCount(occupancy.blocksPerSm, "block"), occupancy.warpsPerSm(),
                       occupancy.maxWarpsPerSm);
}

std::string describeResidency(const Analysis& analysis) {
    Occupancy reached = analysis.occupancy.value_or(Occupancy{});
    if (analysis.reach) {
        reached.blocksPerSm = analysis.reach->blocksPerBusySm;
    }
    return describeResidency(reached);
}

std::string describeLimit(const Analysis& analysis) {
    if (analysis.reach && analysis.reach->isLimitedByGrid) {
        return "the grid";
    }
    return analysis.occupancy ? limiterNames(analysis.occupancy->limiters()) : "";
}

} // namespace warpfit
