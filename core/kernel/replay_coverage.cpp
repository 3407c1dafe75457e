#include "warpfit/kernel/replay_coverage.hpp"

#include <algorithm>

namespace warpfit {

bool wasReplayed(const Replay& replay) {
    return replay.notReplayed.empty() && !replay.variants.empty();
}

bool hasVaried(const Replay& replay, Input input) {
    return wasReplayed(replay) && std::ranges::any_of(replay.variants, [input](const TimedVariant& variant) {
               const VariantChange& change = variant.change;
               // What holds for another build says nothing of this one.
               return change.code.empty() && ((input == Input::Threads && change.threads) ||
                                              (input == Input::Registers && change.registerCap) ||
                                              (input == Input::Carveout && change.carveoutPercent));
           });
}

bool isAsFastWithFewerBlocks(const Replay& replay) {
    if (!wasReplayed(replay)) {
        return false;
    }
    int nearestBlocks = 0;
    bool isAsFast = false;
    for (const TimedVariant& variant : replay.variants) {
        if (variant.change.kind() == VariantKind::FewerBlocks && variant.timing &&
            variant.blocksPerSm > nearestBlocks && variant.blocksPerSm < replay.variants.front().blocksPerSm) {
            nearestBlocks = variant.blocksPerSm;
            isAsFast = !variant.timing->isSlowerBeyondNoise();
        }
    }
    return isAsFast;
}

bool supersedes(const Replay& replay, const Advice& advice) {
    return isAsFastWithFewerBlocks(replay) ||
           std::ranges::any_of(advice.changed, [&replay](Input input) { return hasVaried(replay, input); });
}

} // namespace warpfit
