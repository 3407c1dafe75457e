#include "warpfit/occupancy/verification.hpp"

#include <algorithm>
#include <random>

namespace warpfit {
namespace {

constexpr int mostKernels = 160;
constexpr int fewestExactRegisters = 24;

class Dice {
public:
    explicit Dice(std::uint32_t seed) : m_engine(seed) {}

    /// By remainder, so that a seed means the same with every standard library.
    int between(int least, int most) {
        return least + static_cast<int>(m_engine() % static_cast<std::uint32_t>(std::max(most - least, 0) + 1));
    }
    bool oneIn(int count) { return between(1, count) == 1; }

private:
    std::mt19937 m_engine;
};

Launch randomKernel(const GpuLimits& limits, Dice& dice) {
    const int onCliff = (8 * dice.between(3, dice.oneIn(2) ? 10 : 31)) + dice.between(0, 1);
    return {
        .registers = std::min(dice.oneIn(2) ? onCliff : dice.between(fewestExactRegisters, dice.oneIn(2) ? 64 : 255),
                              limits.maxRegistersPerThread),
        .staticSharedBytes = dice.oneIn(3) ? dice.between(1, dice.oneIn(2) ? 4096 : limits.sharedWithoutOptInBytes) : 0,
        .barriers = dice.oneIn(2) ? 1 : dice.between(0, maxBarriersPerBlock)};
}

} // namespace

bool Verification::agrees() const {
    const auto holds = [this](const Tally& tally) {
        const int expected = tally.predicted.value_or(tally.driver.value_or(tally.measured));
        return tally.driver.value_or(expected) == expected &&
               (launch.carveoutPercent && expected > 0 ? tally.measured >= expected : tally.measured == expected);
    };
    return holds(blocksPerSm) && (!clusters || holds(*clusters));
}

const Verification& mostTelling(const VerificationRun& run) {
    const auto mismatch = std::ranges::find_if_not(run.results, &Verification::agrees);
    return mismatch != run.results.end() ? *mismatch : run.results.at(0);
}

std::vector<Launch> randomLaunches(const GpuLimits& limits, int count, std::uint32_t seed) {
    Dice dice(seed);
    std::vector<Launch> launches(count);
    for (int i = 0; i < count; ++i) {
        const Launch kernel = i < mostKernels ? randomKernel(limits, dice) : launches[i % mostKernels];
        Launch& launch = launches[i];
        launch = {
            .registers = kernel.registers, .staticSharedBytes = kernel.staticSharedBytes, .barriers = kernel.barriers};
        const int mostThreads = dice.oneIn(3) ? limits.maxThreadsPerBlock : 256;
        launch.threads = dice.oneIn(2) ? dice.between(1, mostThreads)
                                       : threadsPerWarp * dice.between(1, mostThreads / threadsPerWarp);
        const int unit = limits.sharedAllocationUnitBytes;
        const int onCliff = (limits.sharedPerSmBytes / dice.between(1, limits.maxBlocksPerSm) / unit * unit) -
                            limits.sharedReservedPerBlockBytes + dice.between(0, 1);
        const int shared =
            dice.oneIn(2) ? onCliff : dice.between(0, dice.oneIn(3) ? limits.maxSharedPerBlockBytes : 2048);
        launch.dynamicSharedBytes =
            std::max(0, std::min(shared, limits.maxSharedPerBlockBytes) - launch.staticSharedBytes);
        if (limits.maxPortableClusterBlocks > 0 && dice.oneIn(4)) {
            launch.cluster = dice.between(1, limits.maxClusterBlocksKnown ? limits.maxClusterBlocks
                                                                          : limits.maxPortableClusterBlocks);
        }
    }
    return launches;
}

} // namespace warpfit
