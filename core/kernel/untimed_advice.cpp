#include "warpfit/kernel/untimed_advice.hpp"

#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace warpfit {
namespace {

struct ChangeCost {
    bool (*applies)(const Launch& before, const Launch& after);
    std::string_view sentence;
    std::string_view forTriton = sentence;
};

constexpr auto changeCosts = std::to_array<ChangeCost>({
    {[](const Launch& before, const Launch& after) { return after.threads != before.threads; },
     "Another block size can be slower, and wrong if the kernel relies on its own.",
     "Another num_warps can be slower, as each thread then holds another part of a tile."},
    {[](const Launch& before, const Launch& after) {
         return after.fixedSharedBytes() < before.fixedSharedBytes() ||
                after.sharedPerThreadBytes < before.sharedPerThreadBytes;
     },
     "Less shared memory means smaller tiles or fewer stages, which can cost more than the added warps give."},
    {[](const Launch& before, const Launch& after) { return after.carveoutPercent > before.carveoutPercent; },
     "A larger carve-out leaves less L1 cache."},
});

} // namespace

std::vector<std::string> costsOf(const Launch& launch, std::span<const Advice> advice, KernelOrigin origin) {
    std::vector<std::string> sentences;
    for (const ChangeCost& cost : changeCosts) {
        if (std::ranges::any_of(advice, [&](const Advice& each) { return cost.applies(launch, each.launch); })) {
            sentences.emplace_back(origin == KernelOrigin::Triton ? cost.forTriton : cost.sentence);
        }
    }
    return sentences;
}

std::string replayCommandFor(std::string_view kernelName) {
    const std::string_view stem = kernelStem(kernelName);
    return fmt::format("warpfit-cli replay --kernel {} -- COMMAND", stem.empty() ? "NAME" : shellWord(stem));
}

std::string howToMeasure(std::string_view kernelName) {
    return "To measure it: " + replayCommandFor(kernelName);
}

} // namespace warpfit
