#pragma once

#include "warpfit/occupancy/gpu_limits.hpp"

#include <cuda_occupancy.h>

namespace warpfit::test {

/// NVIDIA's cuda_occupancy.h, asked about the same device and launch as the model.
class HeaderOracle {
public:
    explicit HeaderOracle(const GpuLimits& limits) {
        m_device.computeMajor = limits.capability.major;
        m_device.computeMinor = limits.capability.minor;
        m_device.maxThreadsPerBlock = limits.maxThreadsPerBlock;
        m_device.maxThreadsPerMultiprocessor = limits.maxWarpsPerSm * threadsPerWarp;
        m_device.regsPerBlock = limits.maxRegistersPerBlock;
        m_device.regsPerMultiprocessor = limits.registersPerSm;
        m_device.warpSize = threadsPerWarp;
        m_device.sharedMemPerBlock = limits.sharedWithoutOptInBytes;
        m_device.sharedMemPerMultiprocessor = limits.sharedPerSmBytes;
        m_device.numSms = 1;
        m_device.sharedMemPerBlockOptin = limits.maxSharedPerBlockBytes;
        m_device.reservedSharedMemPerBlock = limits.sharedReservedPerBlockBytes;
    }

    cudaOccError ask(const Launch& launch, cudaOccResult& result) const {
        cudaOccFuncAttributes kernel;
        kernel.maxThreadsPerBlock = m_device.maxThreadsPerBlock;
        kernel.numRegs = launch.registers;
        kernel.sharedSizeBytes = launch.staticSharedBytes;
        kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
        kernel.maxDynamicSharedSizeBytes = launch.dynamicSharedBytes;
        kernel.numBlockBarriers = launch.barriers;
        cudaOccDeviceState state;
        state.carveoutConfig = launch.carveoutPercent.value_or(SHAREDMEM_CARVEOUT_DEFAULT);
        return cudaOccMaxActiveBlocksPerMultiprocessor(
            &result, &m_device, &kernel, &state, static_cast<int>(launch.threads.count()), launch.dynamicSharedBytes);
    }

private:
    cudaOccDeviceProp m_device;
};

} // namespace warpfit::test
