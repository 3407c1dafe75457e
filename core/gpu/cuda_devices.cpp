#include "warpfit/gpu/cuda_devices.hpp"

#include "warpfit/device/other_vendor.hpp"
#include "warpfit/gpu/cuda_driver.hpp"
#include "warpfit/support/text.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdlib>
#include <map>
#include <span>

namespace warpfit {
namespace {

// Far beyond the 147 of CUDA 13.0, so that a newer driver's attributes are kept too.
constexpr int lastAttributeId = 511;

template <typename Function, typename... Arguments>
bool succeeds(Function* function, Arguments... arguments) {
    return function != nullptr && function(arguments...) == CUDA_SUCCESS;
}

/// As nvidia-smi prints it.
std::string uuidText(const CUuuid& uuid) {
    const auto bytes = std::bit_cast<std::array<unsigned char, sizeof uuid>>(uuid);
    const auto part = [&bytes](std::size_t first, std::size_t count) {
        return fmt::format("{:02x}", fmt::join(std::span(bytes).subspan(first, count), ""));
    };
    return fmt::format("GPU-{}-{}-{}-{}-{}", part(0, 4), part(4, 2), part(6, 2), part(8, 2), part(10, 6));
}

void readIdentity(const CudaDriver& driver, CUdevice handle, Device& device) {
    std::array<char, 256> text{};
    const int capacity = static_cast<int>(text.size()) - 1;
    if (succeeds(driver.deviceGetName, text.data(), capacity, handle)) {
        device.set("name", std::string(text.data()));
    }
    if (succeeds(driver.deviceGetPciBusId, text.data(), capacity, handle)) {
        device.set("pci_address", std::string(text.data()));
    }
    if (CUuuid uuid{};
        succeeds(driver.deviceGetUuid, &uuid, handle) || succeeds(driver.deviceGetUuidV1, &uuid, handle)) {
        device.set("uuid", uuidText(uuid));
    }
    std::array<unsigned char, 8> luid{};
    if (unsigned mask = 0; succeeds(driver.deviceGetLuid, reinterpret_cast<char*>(luid.data()), &mask, handle)) {
        device.set("luid", fmt::format("{:02x}", fmt::join(luid, "")));
        device.set("luid_node_mask", std::int64_t{mask});
    }
    if (std::size_t bytes = 0; succeeds(driver.deviceTotalMem, &bytes, handle)) {
        device.set("global_memory_bytes", static_cast<std::int64_t>(bytes));
    }
    if (int version = 0; succeeds(driver.driverGetVersion, &version)) {
        device.set("driver_cuda_version", version);
    }
}

Device readDevice(const CudaDriver& driver, CUdevice handle, int ordinal) {
    Device device(DeviceSource::Live, ordinal);
    readIdentity(driver, handle, device);
    for (int id = 1; id <= lastAttributeId; ++id) {
        // An attribute that is newer than the driver fails, and stays absent.
        int value = 0;
        if (!succeeds(driver.deviceGetAttribute, &value, id, handle)) {
            continue;
        }
        if (const Property* property = findAttribute(id)) {
            device.set(*property, value);
        } else {
            device.setUnknown(unknownAttributeKey(id), value);
        }
    }
    return device;
}

std::vector<PeerAccess> readPeers(const CudaDriver& driver, const std::map<int, CUdevice>& handles) {
    std::vector<PeerAccess> peers;
    for (const auto& [from, fromHandle] : handles) {
        for (const auto& [to, toHandle] : handles) {
            if (int possible = 0; from != to && succeeds(driver.deviceCanAccessPeer, &possible, fromHandle, toHandle)) {
                peers.push_back({from, to, possible != 0});
            }
        }
    }
    return peers;
}

GpuProblem diagnose(const CudaDriver& driver, CUresult result, const DriverLocation& location) {
    const GpuProblemCause cause = causeOfError(result);
    if (cause == GpuProblemCause::NoDevice || cause == GpuProblemCause::DriverError) {
        for (const auto& file : location.deviceFiles) {
            if (faccessat(AT_FDCWD, file.c_str(), R_OK | W_OK, AT_EACCESS) != 0 &&
                (errno == EACCES || errno == EPERM)) {
                return gpuProblem(GpuProblemCause::NoPermission, file.string());
            }
        }
    }
    const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
    if (visible != nullptr && (result == CUDA_ERROR_NO_DEVICE || result == CUDA_ERROR_INVALID_DEVICE)) {
        return gpuProblem(GpuProblemCause::HiddenDevices, fmt::format("it is {}", inQuotes(visible)));
    }
    return gpuProblem(cause, driver.errorText(result));
}

} // namespace

LiveGpus askCuda(const DriverLocation& location) {
    const CudaDriver driver(location.library);
    if (!driver.library.isLoaded()) {
        const bool absent = contains(driver.library.loadError(), location.library + ": cannot open");
        return {.problem = absent ? gpuProblem(GpuProblemCause::NoLibrary, location.library)
                                  : gpuProblem(GpuProblemCause::DriverError, driver.library.loadError())};
    }
    if (!driver.hasEssentials()) {
        return {.problem = gpuProblem(GpuProblemCause::DriverError, location.library + " is not a CUDA driver")};
    }
    int count = 0;
    CUresult result = driver.init(0);
    if (result == CUDA_SUCCESS) {
        result = driver.deviceGetCount(&count);
    }
    if (result != CUDA_SUCCESS || count == 0) {
        return {.problem = diagnose(driver, result == CUDA_SUCCESS ? CUDA_ERROR_NO_DEVICE : result, location)};
    }
    LiveGpus gpus;
    std::map<int, CUdevice> handles;
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        CUdevice handle = 0;
        result = driver.deviceGet(&handle, ordinal);
        if (result != CUDA_SUCCESS) {
            gpus.problem =
                gpuProblem(GpuProblemCause::DriverError, fmt::format("GPU {}: {}", ordinal, driver.errorText(result)));
            continue;
        }
        const Device device = readDevice(driver, handle, ordinal);
        if (const auto refusal = otherVendorRefusal(device.name())) {
            gpus.problem = {GpuProblemCause::NoDevice, *refusal + '.',
                            "A stand-in such as ZLUDA is loaded as libcuda."};
        } else {
            gpus.devices.push_back(device);
            handles[ordinal] = handle;
        }
    }
    gpus.peers = readPeers(driver, handles);
    return gpus;
}

} // namespace warpfit
