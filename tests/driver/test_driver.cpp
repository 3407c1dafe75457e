// A libcuda.so.1 for tests. It replays the GPUs of test_host.hpp as these variables say:
//   TEST_DRIVER_INIT_ERROR      what cuInit returns
//   TEST_DRIVER_INIT_MS         how long it takes
//   TEST_DRIVER_LAST_ATTRIBUTE  later attributes fail, as on an older driver; those past the recording give their id
//   TEST_DRIVER_MAJOR           replaces the capability's major number
//   TEST_DRIVER_NAME            replaces the name
//   TEST_DRIVER_BROKEN_GPU      the ordinal that cuDeviceGet fails for
// It has no call that creates a context.
#include "tests/driver/test_host.hpp"

#include <cuda.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

using namespace warpfit::test_host;

namespace {

/// A CUdevice is a slot.
std::vector<CUdevice> listedSlots() {
    std::vector<CUdevice> slots;
    for (int slot = 0; slot < std::ssize(gpus()); ++slot) {
        if (gpus().at(slot) != 'h' && !hasFault(slot, "lost")) {
            slots.push_back(slot);
        }
    }
    return slots;
}

bool isSlice(CUdevice device) {
    return gpus().at(device) == 'm';
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
CUresult cuInit(unsigned /*flags*/) {
    std::this_thread::sleep_for(std::chrono::milliseconds(setting("TEST_DRIVER_INIT_MS", 0)));
    return static_cast<CUresult>(setting("TEST_DRIVER_INIT_ERROR", 0));
}

CUresult cuDriverGetVersion(int* version) {
    *version = std::stoi(recordingOf('0').named.at("driver_cuda_version"));
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
    *count = static_cast<int>(listedSlots().size());
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
    *device = listedSlots().at(ordinal);
    return ordinal == setting("TEST_DRIVER_BROKEN_GPU", -1) ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char* name, int capacity, CUdevice device) {
    const std::string text = gpuName(device);
    name[text.copy(name, capacity - 1)] = '\0';
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
    *bytes = std::stoull(recordingFor(device).named.at("global_memory_bytes"));
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
    std::ranges::fill(uuid->bytes, static_cast<char>(uuidByte(device, isSlice(device) ? 0 : -1)));
    return CUDA_SUCCESS;
}

/// Slots reach each other in fours.
CUresult cuDeviceCanAccessPeer(int* possible, CUdevice from, CUdevice to) {
    *possible = from / 4 == to / 4 || machine() != nullptr ? 1 : 0;
    return CUDA_SUCCESS;
}

/// Under another name, since cuda.h's takes an enumeration that newer ids do not fit.
extern "C" CUresult getAttribute(int* value, int attribute, CUdevice device) __asm__("cuDeviceGetAttribute");
CUresult getAttribute(int* value, int attribute, CUdevice device) {
    const auto& attributes = recordingFor(device).attributes;
    if (attribute < 1 || attribute > setting("TEST_DRIVER_LAST_ATTRIBUTE", static_cast<int>(attributes.size()))) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    *value = attribute > std::ssize(attributes) ? attribute : attributes.at(attribute - 1);
    if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) {
        *value = setting("TEST_DRIVER_MAJOR", *value);
    } else if (attribute == CU_DEVICE_ATTRIBUTE_PCI_BUS_ID) {
        *value += device;
    } else if (attribute == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT && isSlice(device)) {
        *value = sliceMultiprocessors;
    }
    return CUDA_SUCCESS;
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
