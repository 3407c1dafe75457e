#include "warpfit/profile/recorded_launch.hpp"

namespace warpfit {

Kernel asKernel(const RecordedLaunch& launch) {
    const LaunchShape& shape = launch.shape;
    Kernel kernel{.symbol = launch.name,
                  .target = launch.capability ? std::optional(Target{*launch.capability}) : std::nullopt,
                  .registers = shape.registers.value_or(0),
                  .staticSharedBytes = shape.staticSharedBytes,
                  .barriers = shape.barriers,
                  .cluster = shape.cluster,
                  .threads = shape.threads,
                  .dynamicSharedBytes = shape.dynamicSharedBytes,
                  .grid = shape.grid,
                  .profilerOccupancy = launch.profilerOccupancy,
                  .achievedOccupancy = launch.achievedOccupancy,
                  .sharedIsRounded = shape.sharedToleranceBytes > 0,
                  .barriersAreInferred = shape.barriersAreInferred};
    validate(kernel);
    return kernel;
}

} // namespace warpfit
