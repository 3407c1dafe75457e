#include "warpfit/gpu/enumerate.hpp"

namespace warpfit {

LiveGpus enumerateGpus(const DriverLocation& /*location*/) {
    return {.problem = gpuProblem(GpuProblemCause::BuiltWithoutToolkit)};
}

} // namespace warpfit
