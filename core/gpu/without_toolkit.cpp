// What stands in for the code that needs cuda.h.
#include "warpfit/gpu/measure.hpp"
#include "warpfit/gpu/verify.hpp"
#include "warpfit/support/error.hpp"

namespace warpfit {

LiveGpus enumerateGpus(const DriverLocation& /*location*/) {
    return {.problem = gpuProblem(GpuProblemCause::BuiltWithoutToolkit)};
}

VerificationRun verifyLaunches(const Device& /*device*/, std::span<const Launch> /*launches*/,
                               const ProbeOptions& /*options*/) {
    throw UnavailableError(gpuProblem(GpuProblemCause::BuiltWithoutToolkit).text());
}

Measurements measureGpu(const Device& /*device*/, const ProbeOptions& /*options*/) {
    throw UnavailableError(gpuProblem(GpuProblemCause::BuiltWithoutToolkit).text());
}

} // namespace warpfit
