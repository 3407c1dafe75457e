// Uses the library as a CUDA program does. It exits with 77, which ctest shows as skipped, without a GPU.
#include "warpfit/cuda/runtime.cuh"

#define main zooMain
#include "tests/data/zoo.cu"
#undef main

namespace {

int failures = 0;

void expect(bool holds, const std::string& what) {
    std::printf("%s: %s\n", holds ? "PASS" : "FAIL", what.c_str());
    failures += holds ? 0 : 1;
}

template <typename Function>
warpfit::Kernel checkAgainstRuntime(Function* function, const warpfit::GpuLimits& limits) {
    const warpfit::Kernel kernel = warpfit::cuda::kernelOf(function);
    const warpfit::Launch launch = warpfit::launchOf(kernel);
    int blocks = 0;
    warpfit::cuda::check(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, static_cast<int>(launch.threads.count()), 0));
    expect(warpfit::evaluate(limits, launch).blocksPerSm == blocks,
           kernel.name + ", " + warpfit::describe(launch) + ": " + std::to_string(blocks) + " blocks");
    return kernel;
}

} // namespace

int main() {
    if (const auto gpus = warpfit::enumerateGpus(); gpus.devices.empty()) {
        std::printf("SKIP: %s\n", gpus.problem->message.c_str());
        return 77;
    }
    const warpfit::Device device = warpfit::cuda::currentDevice();
    const warpfit::GpuLimits limits = warpfit::limitsOf(device).value();
    expect(device.source() == warpfit::DeviceSource::Live, device.name() + " is the current device");
    expect(!checkAgainstRuntime(hungry, limits).launchBoundThreads, "hungry has no launch bound");
    expect(checkAgainstRuntime(squeezed, limits).launchBoundThreads == 256, "squeezed has one of 256");
    expect(checkAgainstRuntime(staged<11392>, limits).staticSharedBytes == 45568, "staged has 45,568 bytes");
    expect(warpfit::cuda::kernelOf(clustered).cluster.has_value() == device.hasCapability(9, 0), "clustered");
    return failures;
}
