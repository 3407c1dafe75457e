#pragma once

#include "warpfit/gpu/shared_library.hpp"

#include <cuda.h>

#include <string>

namespace warpfit {

/// The driver's entry points for looking at GPUs. Any of them is null if the library lacks it.
struct CudaDriver {
    explicit CudaDriver(const std::string& libraryName) : library(libraryName) {}

    [[nodiscard]] bool hasEssentials() const {
        return init != nullptr && deviceGetCount != nullptr && deviceGet != nullptr && deviceGetAttribute != nullptr;
    }

    /// "error 100, CUDA_ERROR_NO_DEVICE"
    [[nodiscard]] std::string errorText(CUresult result) const {
        const char* name = nullptr;
        const bool named = getErrorName != nullptr && getErrorName(result, &name) == CUDA_SUCCESS && name != nullptr;
        return std::string("error ").append(std::to_string(result)).append(named ? ", " : "").append(named ? name : "");
    }

    SharedLibrary library;

    decltype(&cuInit) init = library.find("cuInit");
    decltype(&cuDeviceGetCount) deviceGetCount = library.find("cuDeviceGetCount");
    decltype(&cuDeviceGet) deviceGet = library.find("cuDeviceGet");
    /// It takes an int, since newer ids are outside the range of the enumeration.
    CUresult (*deviceGetAttribute)(int*, int, CUdevice) = library.find("cuDeviceGetAttribute");
    decltype(&cuDriverGetVersion) driverGetVersion = library.find("cuDriverGetVersion");
    decltype(&cuGetErrorName) getErrorName = library.find("cuGetErrorName");
    decltype(&cuDeviceGetName) deviceGetName = library.find("cuDeviceGetName");
    decltype(&cuDeviceTotalMem) deviceTotalMem = library.find("cuDeviceTotalMem_v2");
    decltype(&cuDeviceGetPCIBusId) deviceGetPciBusId = library.find("cuDeviceGetPCIBusId");
    decltype(&cuDeviceCanAccessPeer) deviceCanAccessPeer = library.find("cuDeviceCanAccessPeer");
    decltype(&cuDeviceGetLuid) deviceGetLuid = library.find("cuDeviceGetLuid");
    decltype(&cuDeviceGetUuid) deviceGetUuid = library.find("cuDeviceGetUuid_v2");
    /// For drivers before 11.4. It gives a MIG slice the UUID of its whole GPU.
    decltype(&cuDeviceGetUuid) deviceGetUuidV1 = library.find("cuDeviceGetUuid");
};

} // namespace warpfit
