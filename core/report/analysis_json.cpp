#include "warpfit/report/analysis_json.hpp"

#include "warpfit/documents/document_streams.hpp"
#include "warpfit/occupancy/advice.hpp"
#include "warpfit/occupancy/budget.hpp"
#include "warpfit/occupancy/explanation.hpp"
#include "warpfit/occupancy/resource_use.hpp"

#include <fmt/format.h>

namespace warpfit {
namespace {

JsonValue inputJson(const Launch& launch, Input input) {
    return orNull(inputValue(launch, input), &Extent::count);
}

JsonValue launchJson(const Launch& launch) {
    JsonValue json = JsonValue::object();
    for (const InputInfo& info : launchInputs()) {
        json[std::string(info.key)] = inputJson(launch, info.input);
        if (info.kind == InputKind::Shape) {
            const auto value = inputValue(launch, info.input);
            json[fmt::format("{}_shape", info.key)] = value ? JsonValue{value->x, value->y, value->z} : JsonValue();
        }
    }
    return json;
}

JsonValue blockLimitsJson(const Occupancy& occupancy) {
    JsonValue json = JsonValue::object();
    for (const Limiter limiter : allLimiters) {
        if (const auto blocks = occupancy.blockLimit(limiter)) {
            json[std::string(limiterKey(limiter))] = *blocks;
        }
    }
    return json;
}

JsonValue clustersJson(const ClusterFit& fit) {
    return {{"active_blocks", fit.activeBlocks},
            {"idle_multiprocessors", orNull(fit.idleMultiprocessors)},
            {"gpu_occupancy", fit.gpuOccupancy},
            {"upper_bound", fit.isUpperBound}};
}

JsonValue wavesJson(const Waves& waves) {
    return {{"blocks_per_wave", waves.blocksPerWave},
            {"wave_count", waves.count()},
            {"last_wave_blocks", waves.lastWaveBlocks()},
            {"last_wave_fill", waves.lastWaveFill()},
            {"whole_wave_grid_below", orNull(waves.wholeGridBelow())},
            {"whole_wave_grid_above", waves.wholeGridAbove()}};
}

JsonValue adviceJson(const GpuLimits& limits, const Launch& launch) {
    JsonValue list = JsonValue::array();
    for (const Advice& advice : adviceFor(limits, launch)) {
        JsonValue set = JsonValue::object();
        for (const Input input : advice.changed) {
            const auto value = inputValue(advice.launch, input);
            set[std::string(infoOf(input).key)] =
                value && !value->isFlat() ? JsonValue(value->toString()) : inputJson(advice.launch, input);
        }
        list.push_back({{"set", std::move(set)},
                        {"blocks_per_sm", advice.occupancy.blocksPerSm},
                        {"occupancy", advice.occupancy.fraction()}});
    }
    return list;
}

JsonValue resourcesJson(const GpuLimits& limits, const Launch& launch) {
    JsonValue json = JsonValue::object();
    for (const ResourceUse& use : resourceUse(limits, launch)) {
        json[use.limiter == Limiter::Warps ? "threads" : std::string(limiterKey(use.limiter))] = {
            {"capacity", use.capacity},
            {"used", use.used},
            {"reserved", use.reserved},
            {"lost_to_rounding", use.lostToRounding},
            {"free", use.free()}};
    }
    return json;
}

JsonValue budgetJson(const Budget& budget) {
    return {{"blocks_per_sm", budget.blocksPerSm},
            {"reachable", budget.obstacle.empty()},
            {"obstacle", budget.obstacle.empty() ? JsonValue() : JsonValue(budget.obstacle)},
            {"occupancy", orNull(budget.occupancy)},
            {"registers", orNull(budget.registers)},
            {"shared_bytes", orNull(budget.sharedBytes)},
            {"dynamic_shared_bytes", orNull(budget.dynamicSharedBytes)},
            {"barriers", orNull(budget.barriers)},
            {"launch_bounds", orNull(budget.launchBounds)}};
}

JsonValue explanationJson(const GpuLimits& limits, const Launch& launch) {
    JsonValue list = JsonValue::array();
    for (const ExplanationSection& section : explain(limits, launch)) {
        list.push_back({{"title", section.title}, {"lines", section.lines}});
    }
    return list;
}

} // namespace

JsonValue resultJson(const Device& device, const Analysis& analysis) {
    const auto& occupancy = analysis.occupancy;
    return {{"device", device.name()},
            {"source", sourceKey(device.source())},
            {"compute_capability", orNull(device.text("compute_capability"))},
            {"launch", launchJson(analysis.launch)},
            {"can_run", orNull(analysis.canRun())},
            {"blocks_per_sm", orNull(occupancy, &Occupancy::blocksPerSm)},
            {"warps_per_sm", orNull(occupancy, &Occupancy::warpsPerSm)},
            {"occupancy", orNull(occupancy, &Occupancy::fraction)},
            {"limiters", occupancy ? JsonValue(limiterKeys(occupancy->limiters())) : JsonValue()},
            {"block_limits", orNull(occupancy, blockLimitsJson)},
            {"active_clusters", orNull(analysis.clusters, &ClusterFit::activeClusters)},
            {"clusters", orNull(analysis.clusters, clustersJson)},
            {"waves", orNull(analysis.waves, &Waves::exact)},
            {"grid", orNull(analysis.waves, wavesJson)},
            {"largest_cooperative_grid", orNull(analysis.largestCooperativeGrid)},
            {"notes", notesJson(analysis.notes)},
            {"reachable_occupancy", orNull(analysis.reach, &GridReach::occupancy)},
            {"busy_multiprocessors", orNull(analysis.reach, &GridReach::busyMultiprocessors)}};
}

JsonValue fullResultJson(const Device& device, const Analysis& analysis, const OccupancyReportOptions& options) {
    JsonValue json = resultJson(device, analysis);
    json["advice"] = JsonValue::array();
    for (const char* key : {"same_occupancy_up_to", "best_block_sizes", "resources", "budget", "explanation"}) {
        json[key] = nullptr;
    }
    if (!analysis.limits) {
        return json;
    }
    const GpuLimits& limits = *analysis.limits;
    const Launch& launch = analysis.launch;
    json["advice"] = adviceJson(limits, launch);
    if (const auto headroom = headroomOf(limits, launch)) {
        json["same_occupancy_up_to"] = {{"registers", headroom->registers},
                                        {"dynamic_shared_bytes", headroom->dynamicSharedBytes}};
    }
    const BestBlockSizes best = bestBlockSizes(limits, launch);
    json["best_block_sizes"] = {{"threads", best.threads}, {"occupancy", best.occupancy}};
    json["resources"] = resourcesJson(limits, launch);
    if (options.targetBlocksPerSm) {
        json["budget"] = budgetJson(budgetFor(limits, launch, *options.targetBlocksPerSm));
    }
    if (options.explain) {
        json["explanation"] = explanationJson(limits, launch);
    }
    return json;
}

} // namespace warpfit
