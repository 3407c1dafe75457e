// What stands in for the code that needs cuda.h.
#include "warpfit/gpu/cuda_devices.hpp"
#include "warpfit/gpu/measure.hpp"
#include "warpfit/gpu/replay_worker.hpp"
#include "warpfit/gpu/verify.hpp"
#include "warpfit/support/error.hpp"

namespace warpfit {

LiveGpus askCuda(const DriverLocation& /*location*/) {
    return {.problem = gpuProblem(GpuProblemCause::BuiltWithoutToolkit)};
}

VerificationRun verifyLaunches(const Device& /*device*/, std::span<const Launch> /*launches*/,
                               const ProbeOptions& /*options*/) {
    throw UnavailableError(gpuProblem(GpuProblemCause::BuiltWithoutToolkit).text());
}

Measurements measureGpu(const Device& /*device*/, const ProbeOptions& /*options*/) {
    throw UnavailableError(gpuProblem(GpuProblemCause::BuiltWithoutToolkit).text());
}

void serveReplay(int /*socket*/) {
    std::_Exit(EXIT_FAILURE);
}

} // namespace warpfit
