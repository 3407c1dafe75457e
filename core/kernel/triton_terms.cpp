#include "warpfit/kernel/triton_terms.hpp"

#include "warpfit/device/architecture.hpp"
#include "warpfit/kernel/kernel_origin.hpp"
#include "warpfit/kernel/refusal.hpp"
#include "warpfit/occupancy/analysis.hpp"
#include "warpfit/occupancy/budget.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace warpfit {
namespace {

constexpr int largestTritonWarps = 1 << largestWarpsExponent;
// ptxas raises a lower cap to this.
constexpr int lowestMaxnreg = 24;
// One stage needs as much as two where the pipeline keeps a buffer fewer than its stages, as on 8.x.
constexpr int fewestEstimatedStages = 2;

struct Pipeline {
    int bufferBytes = 0;
    int stagesWithoutBuffer = 0;
    int unstagedBytes = 0; ///< As for an attention kernel's Q tile.
};

/// A matrix product stages all of it, in two tiles whose sizes are powers of two. Attention stages K and V, which have
/// one size, beside a Q tile of at most twice both. Where either could be, the reading that saves less is taken.
int unstagedBytesOf(const Kernel& kernel, int buffers) {
    // Barriers add a few bytes.
    const auto tilesKib = static_cast<unsigned>(kernel.tritonSharedBytes.value_or(0) / kibibyte);
    const auto count = static_cast<unsigned>(buffers);
    const unsigned attentionKib = count * std::bit_ceil(divideRoundingUp(tilesKib, count + 2));
    if (attentionKib >= tilesKib) {
        return 0;
    }
    const std::string name = lowerCase(kernel.name);
    const bool isNamedAsProduct = contains(name, "matmul") || contains(name, "gemm") || contains(name, "product");
    const bool fitsProduct = tilesKib % count == 0 && std::popcount(tilesKib / count) <= 2;
    const bool fitsAttention = std::has_single_bit(tilesKib - attentionKib);
    return isNamedAsProduct || (fitsProduct && !fitsAttention)
               ? 0
               : kernel.tritonSharedBytes.value_or(0) - static_cast<int>(attentionKib * kibibyte);
}

/// Absent unless the kernel has several stages, and buffers large enough to matter.
std::optional<Pipeline> pipelineOf(const Kernel& kernel) {
    const Architecture* row = nullptr;
    if (kernel.target) {
        row = findArchitecture(kernel.target->capability);
    } else if (const auto likely =
                   kernel.refusal ? architecturesWithLimit(*kernel.refusal) : std::vector<ComputeCapability>();
               !likely.empty()) {
        row = findArchitecture(likely.back());
    }
    const int stages = kernel.pipelineStages.value_or(0);
    if (stages < fewestEstimatedStages || (row != nullptr && !row->hasAsyncCopy)) {
        return std::nullopt;
    }
    // Where products take their operands from registers, the last stage lives there.
    const int stagesWithoutBuffer = row != nullptr && !row->hasAsyncProducts ? 1 : 0;
    const int unstagedBytes = unstagedBytesOf(kernel, stages - stagesWithoutBuffer);
    const int bufferBytes = (kernel.tritonSharedBytes.value_or(0) - unstagedBytes) / (stages - stagesWithoutBuffer);
    return bufferBytes >= kibibyte ? std::optional(Pipeline{bufferBytes, stagesWithoutBuffer, unstagedBytes})
                                   : std::nullopt;
}

bool adviceChanges(const Advice& advice, Input input) {
    return std::ranges::count(advice.changed, input) > 0;
}

/// Shared memory comes in whole stages, so the advice goes down to the next of those.
Launch inWholeStages(const Advice& advice, const Kernel& kernel) {
    Launch launch = advice.launch;
    if (const auto stages = advisedStages(advice, kernel)) {
        launch.dynamicSharedBytes = sharedBytesOfStages(*stages, kernel).value_or(0);
    }
    return launch;
}

/// The nearest num_warps that holds more warps. Twice as many halve each thread's share of a tile, so those may come
/// with a cap of at least half the registers.
std::optional<Launch> withBetterWarps(const GpuLimits& limits, const Launch& launch) {
    const Occupancy now = evaluate(limits, launch);
    const auto isBetter = [&](const Launch& trial) {
        return evaluate(limits, trial).highestFraction() > now.highestFraction();
    };
    const int warps = warpsOf(launch);
    if (warps * 2 <= largestTritonWarps && now.blocksPerSm > 0) {
        Launch doubled = withTritonWarps(launch, std::int64_t{warps} * 2);
        if (!isBetter(doubled)) {
            const int cap = budgetFor(limits, doubled, (now.mostBlocksPerSm() / 2) + 1).registers.value_or(0);
            doubled.registers = std::min(launch.registers, std::max({cap, launch.registers / 2, lowestMaxnreg}));
        }
        if (isBetter(doubled)) {
            return doubled;
        }
    }
    // Fewer warps give each thread more to hold, so they are only a way to launch at all.
    for (int fewer = std::min(warps / 2, largestTritonWarps); fewer >= 1 && now.blocksPerSm == 0; fewer /= 2) {
        if (const Launch trial = withTritonWarps(launch, fewer); isBetter(trial)) {
            return trial;
        }
    }
    return std::nullopt;
}

std::string tritonPhrase(const Advice& advice, Input input, const Kernel& kernel) {
    const Launch& launch = advice.launch;
    switch (input) {
    case Input::Threads: return fmt::format("num_warps={}", warpsOf(launch));
    case Input::Registers: return fmt::format("maxnreg={}", launch.registers);
    case Input::Cluster: return fmt::format("num_ctas={}", launch.cluster.value_or(1).count());
    case Input::TensorColumns:
        return launch.tensorColumns ? "a smaller tile that needs " + inputPhrase(launch, input)
                                    : "compiling for this GPU";
    case Input::StaticShared:
    case Input::DynamicShared:
        if (const auto stages = advisedStages(advice, kernel)) {
            return fmt::format("num_stages={} (about {} shared)", *stages, formatBytes(launch.sharedBytes()));
        }
        return fmt::format("{} shared, by {}smaller BLOCK sizes,", formatExactBytes(launch.sharedBytes()),
                           kernel.pipelineStages == 1 ? "" : "fewer num_stages or ");
    default: return inputPhrase(launch, input);
    }
}

} // namespace

int warpsOf(const Launch& launch) {
    return static_cast<int>(divideRoundingUp<std::int64_t>(launch.threads.count(), threadsPerWarp));
}

bool isTritonWarpCount(std::int64_t warps) {
    return warps >= 1 && warps <= largestTritonWarps && std::has_single_bit(static_cast<unsigned>(warps));
}

Launch withTritonWarps(Launch launch, std::int64_t warps) {
    if (!isTritonWarpCount(warps)) {
        throw InputError(fmt::format("num_warps is a power of two up to {}, and {} is not", largestTritonWarps, warps));
    }
    launch.threads = warps * threadsPerWarp;
    if (launch.requiredThreads) {
        launch.requiredThreads = static_cast<int>(launch.threads.count());
    }
    return launch;
}

std::vector<Step> sweepTritonWarps(const GpuLimits& limits, const Launch& launch) {
    std::vector<Step> steps;
    for (int warps = 1; warps <= largestTritonWarps; warps *= 2) {
        const Occupancy result = evaluate(limits, withTritonWarps(launch, warps));
        steps.push_back({warps, warps, result.blocksPerSm, result.warpsPerSm(), result.fraction(), result.limiters()});
    }
    return steps;
}

OccupancyMap tritonOccupancyMap(const GpuLimits& limits, const Launch& launch) {
    Launch anySize = launch;
    anySize.requiredThreads.reset();
    OccupancyMap map = occupancyMap(limits, anySize);
    std::erase_if(map.cells,
                  [](const OccupancyMap::Cell& cell) { return !isTritonWarpCount(cell.threads / threadsPerWarp); });
    map.columns = static_cast<int>(std::ranges::count(map.cells, 1, &OccupancyMap::Cell::firstRegisters));
    return map;
}

std::optional<int> sharedBytesOfStages(int stages, const Kernel& kernel) {
    const auto pipeline = pipelineOf(kernel);
    if (!pipeline || stages < fewestEstimatedStages) {
        return std::nullopt;
    }
    const std::int64_t bytes =
        pipeline->unstagedBytes + (std::int64_t{stages - pipeline->stagesWithoutBuffer} * pipeline->bufferBytes);
    return std::in_range<int>(bytes) ? std::optional(static_cast<int>(bytes)) : std::nullopt;
}

std::optional<int> stagesWithin(int sharedBytes, const Kernel& kernel) {
    const auto pipeline = pipelineOf(kernel);
    const int stages =
        pipeline ? ((sharedBytes - pipeline->unstagedBytes) / pipeline->bufferBytes) + pipeline->stagesWithoutBuffer
                 : 0;
    return stages >= fewestEstimatedStages ? std::optional(stages) : std::nullopt;
}

std::string compiledOptionsPhrase(const Kernel& kernel) {
    std::vector<std::string> options;
    for (const auto& [option, value] : {std::pair{"num_warps", tritonWarpsOf(kernel)},
                                        {"num_stages", kernel.pipelineStages},
                                        {"maxnreg", kernel.registerCap}}) {
        if (value) {
            options.push_back(fmt::format("{}={}", option, *value));
        }
    }
    return options.empty() ? "" : fmt::format(" (compiled with {})", joined(options, ", "));
}

std::vector<Advice> tritonAdviceFor(const GpuLimits& limits, const Launch& launch, const Kernel& kernel) {
    Launch fixedSize = launch;
    fixedSize.requiredThreads = static_cast<int>(launch.threads.count());
    std::vector<Advice> advice;
    for (const Advice& general : adviceFor(limits, fixedSize)) {
        Launch changed = inWholeStages(general, kernel);
        changed.requiredThreads = launch.requiredThreads;
        if (!adviceChanges(general, Input::Barriers) && (!general.maySpill || changed.registers >= lowestMaxnreg)) {
            advice.push_back(adviceBetween(limits, launch, changed));
        }
    }
    // Warp specialisation adds warps of its own, and then num_warps is not known.
    if (std::has_single_bit(static_cast<unsigned>(warpsOf(launch))) && !isWholeGridResident(limits, launch)) {
        if (const auto resized = withBetterWarps(limits, launch)) {
            advice.push_back(adviceBetween(limits, launch, *resized));
        }
    }
    std::ranges::stable_sort(advice, std::greater(),
                             [](const Advice& each) { return each.occupancy.highestFraction(); });
    return advice;
}

std::optional<int> advisedStages(const Advice& advice, const Kernel& kernel) {
    return adviceChanges(advice, Input::DynamicShared) ? stagesWithin(advice.launch.dynamicSharedBytes, kernel)
                                                       : std::nullopt;
}

std::string describeTritonChange(const Advice& advice, const Kernel& kernel) {
    std::vector<std::string> phrases;
    for (const Input input : advice.changed) {
        const bool isSaidByAnother = input == Input::RequiredThreads ||
                                     (input == Input::StaticShared && adviceChanges(advice, Input::DynamicShared));
        if (!isSaidByAnother) {
            phrases.push_back(tritonPhrase(advice, input, kernel));
        }
    }
    return changesInWords(phrases);
}

std::vector<int> bestTritonWarps(const GpuLimits& limits, const Launch& launch) {
    const std::vector<Step> steps = sweepTritonWarps(limits, launch);
    const int mostWarps = std::ranges::max(steps, {}, &Step::warpsPerSm).warpsPerSm;
    std::vector<int> best;
    for (const Step& step : steps) {
        if (step.warpsPerSm == mostWarps && mostWarps > 0) {
            best.push_back(step.first);
        }
    }
    return best;
}

std::string describeBestTritonWarps(const GpuLimits& limits, const Launch& launch) {
    const std::vector<int> best = bestTritonWarps(limits, launch);
    if (best.empty()) {
        return "No num_warps can run with these resources.";
    }
    std::vector<std::string> counts;
    std::ranges::transform(best, std::back_inserter(counts), [](int warps) { return std::to_string(warps); });
    return fmt::format("Most warps fit with num_warps {}, at these registers ({}).", listInWords(counts, "or"),
                       percentText(evaluate(limits, withTritonWarps(launch, best.front()))));
}

} // namespace warpfit
