#include "warpfit/kernel/replay.hpp"

#include "warpfit/occupancy/occupancy.hpp"
#include "warpfit/support/numbers.hpp"

#include <algorithm>

namespace warpfit {
namespace {

// Another run of the program moves a kernel's time by about so much, and events resolve no finer.
constexpr double leastGain = 1.03;
constexpr std::int64_t leastGainNs = 1000;

bool isClearlyLess(std::int64_t lessNs, std::int64_t moreNs, std::int64_t spreadsNs) {
    return moreNs - lessNs > std::max(spreadsNs, leastGainNs) &&
           static_cast<double>(moreNs) >= leastGain * static_cast<double>(lessNs);
}

int changeCount(const VariantChange& change) {
    return static_cast<int>(std::ranges::count(std::array{change.threads.has_value(), change.registerCap.has_value(),
                                                          change.blocksPerSm || change.dynamicSharedBytes,
                                                          change.carveoutPercent.has_value(), !change.code.empty()},
                                               true));
}

} // namespace

VariantKind VariantChange::kind() const {
    using enum VariantKind;
    const int count = changeCount(*this);
    if (count != 1) {
        return count == 0 ? AsRun : Combined;
    }
    if (threads || registerCap) {
        return threads ? Threads : Registers;
    }
    if (carveoutPercent) {
        return Carveout;
    }
    return code.empty() ? FewerBlocks : Code;
}

double VariantTiming::speedup() const {
    return static_cast<double>(asRunNs) / static_cast<double>(std::max<std::int64_t>(1, timeNs));
}

bool VariantTiming::isFasterBeyondNoise() const {
    return isClearlyLess(timeNs, asRunNs, spreadNs + asRunSpreadNs);
}

bool VariantTiming::isSlowerBeyondNoise() const {
    return isClearlyLess(asRunNs, timeNs, spreadNs + asRunSpreadNs);
}

std::optional<std::size_t> Replay::best() const {
    std::vector<std::size_t> places;
    const auto speedupAt = [this](std::size_t place) {
        return variants[place].timing.value_or(VariantTiming()).speedup();
    };
    // Running in turns with other code can slow the unchanged launch, so a variant must also beat its time alone.
    const std::int64_t aloneNs = variants.empty() ? 0 : variants.front().timing.value_or(VariantTiming()).timeNs;
    for (std::size_t place = 1; place < variants.size() && notReplayed.empty(); ++place) {
        const TimedVariant& variant = variants[place];
        // No line of source holds the same code to fewer blocks, and a library's launch is not the user's to change.
        const bool canAdopt = !variant.change.blocksPerSm &&
                              (origin != KernelOrigin::Library || variant.change.kind() == VariantKind::Code);
        if (canAdopt && variant.output == VariantOutput::Same && variant.timing &&
            variant.timing->isFasterBeyondNoise() && isClearlyLess(variant.timing->timeNs, aloneNs, 0)) {
            places.push_back(place);
        }
    }
    if (places.empty()) {
        return std::nullopt;
    }
    // A second change has to earn its place.
    constexpr double gainPerChange = 0.015;
    return std::ranges::max(places, {}, [&](std::size_t place) {
        return speedupAt(place) * (1 - (gainPerChange * changeCount(variants[place].change)));
    });
}

const TimedVariant* Replay::find(const VariantChange& change) const {
    const auto found = std::ranges::find(variants, change, &TimedVariant::change);
    return found != variants.end() ? &*found : nullptr;
}

void Replay::add(TimedVariant variant) {
    if (const auto found = std::ranges::find(variants, variant.change, &TimedVariant::change);
        found != variants.end()) {
        *found = std::move(variant);
    } else {
        variants.push_back(std::move(variant));
    }
}

std::optional<Extent> resizedBlock(const Extent& block, std::int64_t threads) {
    Extent resized = block;
    std::int64_t& inPlane = block.y > 1 ? resized.y : resized.x;
    std::int64_t& last = block.z > 1 ? resized.z : inPlane;
    const std::int64_t others = block.count() / last;
    last = threads / others;
    return threads > 0 && threads % others == 0 ? std::optional(resized) : std::nullopt;
}

Extent followingGrid(Extent grid, const Extent& ran, const Extent& block) {
    for (const auto axis : {&Extent::x, &Extent::y, &Extent::z}) {
        // A flat grid of deep blocks counts their rows.
        std::int64_t& blocks = grid.*axis > 1 ? grid.*axis : grid.x;
        blocks = divideRoundingUp(blocks * ran.*axis, block.*axis);
    }
    return grid;
}

std::optional<VariantChange> changeBetween(const Replay& replay, const Launch& asRun, const Launch& wanted,
                                           const Device& device, std::string& whyNot) {
    const auto refuse = [&whyNot](const char* reason) {
        whyNot = reason;
        return std::nullopt;
    };
    const auto limits = limitsOf(device);
    const int blocksPerSm = limits ? evaluate(*limits, wanted).blocksPerSm : 0;
    if (blocksPerSm == 0) {
        return refuse("This launch cannot run.");
    }
    if (wanted.cluster != asRun.cluster || wanted.barriers != asRun.barriers ||
        wanted.staticSharedBytes != asRun.staticSharedBytes || wanted.tensorColumns != asRun.tensorColumns ||
        wanted.multiprocessors != asRun.multiprocessors) {
        return refuse("Only the block size, registers, dynamic shared memory and carve-out can be measured.");
    }
    VariantChange change;
    if (wanted.threads != asRun.threads) {
        change.threads = wanted.threads.isFlat() ? resizedBlock(asRun.threads, wanted.threads.count()) : wanted.threads;
        if (asRun.requiredThreads || replay.origin == KernelOrigin::Triton) {
            return refuse("Its block size is compiled in, so another needs another build.");
        }
        if (!change.threads) {
            return refuse("Its block has no shape with that many threads.");
        }
        if (change.threads == asRun.threads) {
            change.threads.reset();
        }
    }
    if (wanted.registers != asRun.registers && replay.canRecompile) {
        change.registerCap = wanted.registers;
    } else if (wanted.registers < asRun.registers) {
        return refuse("Fewer registers need its PTX or source, and it has only machine code.");
    } else if (wanted.registers > asRun.registers) {
        change.blocksPerSm = blocksPerSm;
    }
    if (wanted.sharedBytes() < asRun.sharedBytes()) {
        return refuse("It needs the shared memory that it ran with, so less needs another build.");
    }
    if (wanted.sharedBytes() > asRun.sharedBytes()) {
        change.dynamicSharedBytes = static_cast<int>(wanted.sharedBytes()) - wanted.staticSharedBytes;
    }
    if (wanted.carveoutPercent != asRun.carveoutPercent) {
        change.carveoutPercent = wanted.carveoutPercent;
    }
    return change;
}

Launch launchOfVariant(Launch asRun, const TimedVariant& variant) {
    const LaunchShape& shape = variant.shape;
    asRun.threads = shape.threads.value_or(asRun.threads);
    asRun.registers = shape.registers.value_or(asRun.registers);
    asRun.staticSharedBytes = shape.staticSharedBytes;
    asRun.dynamicSharedBytes = shape.dynamicSharedBytes.value_or(asRun.dynamicSharedBytes);
    asRun.carveoutPercent = shape.carveoutPercent;
    if (asRun.grid) {
        asRun.grid = shape.grid;
    }
    return asRun;
}

} // namespace warpfit
