#include "warpfit/profile/recorded_launch.hpp"

#include "warpfit/device/catalog.hpp"
#include "warpfit/kernel/kernel_origin.hpp"
#include "warpfit/occupancy/occupancy.hpp"
#include "warpfit/support/error.hpp"

#include <map>

namespace warpfit {

void validate(const RecordedLaunch& launch) {
    const LaunchShape& shape = launch.shape;
    validateLaunchOf(launch.name, {.threads = shape.threads.value_or(1),
                                   .registers = shape.registers.value_or(0),
                                   .staticSharedBytes = shape.staticSharedBytes,
                                   .dynamicSharedBytes = shape.dynamicSharedBytes.value_or(0),
                                   .barriers = shape.barriers.value_or(0),
                                   .carveoutPercent = shape.carveoutPercent,
                                   .cluster = shape.cluster,
                                   .grid = shape.grid,
                                   .multiprocessors = shape.multiprocessors});
}

std::optional<int> carveoutOfCacheConfiguration(std::int64_t value) {
    constexpr int preferShared = 1;
    constexpr int preferL1 = 2;
    constexpr int preferEqual = 3;
    switch (value) {
    case preferShared: return 100;
    case preferL1: return 0;
    case preferEqual: return 50;
    default: return std::nullopt;
    }
}

std::optional<int> carveoutBehind(std::int64_t smBytes, const LaunchShape& shape, ComputeCapability capability) {
    thread_local std::map<ComputeCapability, std::optional<GpuLimits>> limitsByCapability;
    const auto [known, isNew] = limitsByCapability.try_emplace(capability);
    if (const Device* architecture = isNew ? findInCatalog(capability.targetName()) : nullptr) {
        known->second = limitsOf(*architecture);
    }
    const std::optional<GpuLimits>& limits = known->second;
    if (!limits || !shape.threads || !shape.registers || smBytes <= 0 ||
        (shape.staticSharedBytes == 0 && shape.dynamicSharedBytes.value_or(0) == 0)) {
        return std::nullopt;
    }
    try {
        validate(RecordedLaunch{.shape = shape});
    } catch (const InputError&) {
        return std::nullopt;
    }
    Launch launch{.threads = *shape.threads,
                  .registers = *shape.registers,
                  .dynamicSharedBytes = shape.sharedBytes(),
                  .barriers = shape.barriers.value_or(1),
                  .cluster = shape.cluster};
    const int mostBlocks = evaluate(*limits, launch).blocksPerSm;
    launch.carveoutPercent = carveoutSelecting(*limits, smBytes);
    // Rounding alone must not make it seem so.
    launch.dynamicSharedBytes = std::max(0, shape.sharedBytes() - shape.sharedToleranceBytes);
    return evaluate(*limits, launch).blocksPerSm < mostBlocks ? launch.carveoutPercent : std::nullopt;
}

Kernel kernelOfShape(const std::string& symbol, std::optional<ComputeCapability> capability, const LaunchShape& shape) {
    Kernel kernel{.symbol = symbol,
                  .name = demangled(symbol),
                  .target = capability ? std::optional(Target{*capability}) : std::nullopt,
                  .registers = shape.registers.value_or(0),
                  .staticSharedBytes = shape.staticSharedBytes,
                  .barriers = shape.barriers,
                  .stackBytes = shape.stackBytes,
                  .cluster = shape.cluster};
    if (originByName(kernel.name) == KernelOrigin::Triton) {
        kernel.tritonThreads = shape.threads;
    }
    return kernel;
}

} // namespace warpfit
