#include "warpfit/profile/recorded_launch.hpp"

#include "warpfit/kernel/kernel_origin.hpp"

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
