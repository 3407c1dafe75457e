#include "warpfit/report/analysis_json.hpp"

#include "warpfit/documents/document_streams.hpp"
#include "warpfit/kernel/guidance.hpp"
#include "warpfit/kernel/kernel_fit.hpp"
#include "warpfit/kernel/kernel_origin.hpp"
#include "warpfit/kernel/triton_terms.hpp"
#include "warpfit/kernel/untimed_advice.hpp"
#include "warpfit/occupancy/explanation.hpp"
#include "warpfit/occupancy/fitting_architectures.hpp"
#include "warpfit/occupancy/resource_use.hpp"
#include "warpfit/report/replay_parts.hpp"
#include "warpfit/workload/replay_list.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

JsonValue inputJson(const Launch& launch, Input input) {
    if (input == Input::TensorColumns && launch.tensorColumns == Launch::unknownColumns) {
        return inputText(launch, input);
    }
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

/// The options of Triton that the advice sets.
JsonValue tritonOptionsJson(const Advice& advice, const Kernel& kernel) {
    JsonValue json = JsonValue::object();
    if (std::ranges::count(advice.changed, Input::Threads) > 0) {
        json["num_warps"] = warpsOf(advice.launch);
    }
    if (const auto stages = advisedStages(advice, kernel)) {
        json["num_stages"] = *stages;
    }
    if (advice.maySpill) {
        json["maxnreg"] = advice.launch.registers;
    }
    return json;
}

JsonValue kernelIdentityJson(const Kernel& kernel, const KernelRun* run) {
    return {{"name", kernel.name},
            {"file", kernel.file},
            {"origin", originKey(originOf(kernel))},
            {"remarks", remarksOn(kernel, run)}};
}

JsonValue fitsOnJson(const Launch& launch) {
    JsonValue list = JsonValue::array();
    for (const ComputeCapability capability : architecturesThatFit(launch)) {
        list.push_back(capability.toString());
    }
    return list;
}

/// Triton's are powers of two.
BestBlockSizes bestSizesIn(const GpuLimits& limits, const Launch& launch, bool isTriton) {
    if (!isTriton) {
        return bestBlockSizes(limits, launch);
    }
    BestBlockSizes best;
    for (const int warps : bestTritonWarps(limits, launch)) {
        best.threads.push_back(warps * threadsPerWarp);
        best.occupancy = evaluate(limits, withTritonWarps(launch, warps)).fraction();
    }
    return best;
}

JsonValue adviceJson(const Guidance& guidance, const Kernel* tritonKernel) {
    JsonValue list = JsonValue::array();
    for (const auto& [advice, change, sentence, isCostly] : guidance.suggestions) {
        JsonValue set = JsonValue::object();
        for (const Input input : advice.changed) {
            const auto value = inputValue(advice.launch, input);
            set[std::string(infoOf(input).key)] =
                value && !value->isFlat() ? JsonValue(value->toString()) : inputJson(advice.launch, input);
        }
        list.push_back({{"set", std::move(set)},
                        {"blocks_per_sm", advice.occupancy.blocksPerSm},
                        {"occupancy", advice.occupancy.fraction()},
                        {"max_occupancy", advice.occupancy.highestFraction()},
                        {"text", sentence},
                        {"triton", tritonKernel != nullptr ? tritonOptionsJson(advice, *tritonKernel) : JsonValue()}});
    }
    return list;
}

JsonValue resourcesJson(const GpuLimits& limits, const Launch& launch) {
    JsonValue json = JsonValue::object();
    for (const ResourceUse& use : resourceUse(limits, launch)) {
        json[use.limiter == Limiter::Warps ? "threads" : std::string(limiterKey(use.limiter))] = {
            {"capacity", use.capacity}, {"used", use.used},
            {"reserved", use.reserved}, {"lost_to_rounding", use.lostToRounding},
            {"free", use.free()},       {"unusable", use.unusable}};
    }
    return json;
}

JsonValue budgetJson(const Budget& budget, const Launch& launch, const Kernel* kernel) {
    return {{"blocks_per_sm", budget.blocksPerSm},
            {"reachable", budget.obstacle.empty()},
            {"obstacle", budget.obstacle.empty() ? JsonValue() : JsonValue(budget.obstacle)},
            {"occupancy", orNull(budget.occupancy)},
            {"registers", orNull(budget.registers)},
            {"shared_bytes", orNull(budget.sharedBytes)},
            {"dynamic_shared_bytes", orNull(budget.dynamicSharedBytes)},
            {"barriers", orNull(budget.barriers)},
            {"launch_bounds", orNull(budget.launchBounds)},
            {"tensor_columns", orNull(budget.tensorColumns)},
            {"setting", orNull(budgetSetting(budget, launch, kernel))}};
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
            {"busy_multiprocessors", orNull(analysis.reach, &GridReach::busyMultiprocessors)},
            {"max_blocks_per_sm", orNull(occupancy, &Occupancy::mostBlocksPerSm)},
            {"max_occupancy", orNull(occupancy, &Occupancy::highestFraction)}};
}

JsonValue fullResultJson(const Device& device, const Analysis& analysis, const OccupancyReportOptions& options) {
    JsonValue json = resultJson(device, analysis);
    json["advice"] = JsonValue::array();
    for (const char* key :
         {"same_occupancy_up_to", "best_block_sizes", "resources", "budget", "explanation", "fits_on"}) {
        json[key] = nullptr;
    }
    const Kernel* kernel = options.kernel ? &*options.kernel : nullptr;
    json["kernel"] = kernel != nullptr ? kernelIdentityJson(*kernel, options.run.get()) : JsonValue();
    json["remarks"] = JsonValue::array();
    json["caveats"] = JsonValue::array();
    json["measure_with"] = nullptr;
    const Replay* replay = replayOn(options.run.get(), device);
    json["replay"] = replay != nullptr ? replayAnswerJson(*replay) : JsonValue();
    if (!analysis.limits) {
        return json;
    }
    const GpuLimits& limits = *analysis.limits;
    const Launch& launch = analysis.launch;
    const bool isTriton = kernel != nullptr && originOf(*kernel) == KernelOrigin::Triton;
    const Guidance guidance = guidanceFor(limits, launch, kernel, nullptr, replay);
    json["advice"] = adviceJson(guidance, isTriton ? kernel : nullptr);
    json["remarks"] = guidance.remarks;
    json["caveats"] = guidance.caveats;
    if (!guidance.spillWarning.empty()) {
        json["caveats"].push_back(guidance.spillWarning);
    }
    if (!guidance.caveats.empty()) {
        json["measure_with"] = replayCommandFor(kernel != nullptr ? kernel->name : "");
    }
    if (!guidance.whereItWouldFit.empty()) {
        json["fits_on"] = fitsOnJson(launch);
    }
    if (const auto headroom = headroomOf(limits, launch)) {
        json["same_occupancy_up_to"] = {{"registers", headroom->registers},
                                        {"dynamic_shared_bytes", headroom->dynamicSharedBytes}};
    }
    const BestBlockSizes best = bestSizesIn(limits, launch, isTriton);
    json["best_block_sizes"] = {{"threads", best.threads}, {"occupancy", best.occupancy}};
    json["resources"] = resourcesJson(limits, launch);
    if (options.targetBlocksPerSm) {
        json["budget"] = budgetJson(budgetFor(limits, launch, *options.targetBlocksPerSm), launch, kernel);
    }
    if (options.explain) {
        json["explanation"] = explanationJson(limits, launch);
    }
    return json;
}

} // namespace warpfit
