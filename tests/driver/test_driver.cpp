// A libcuda.so.1 for tests. It replays resources/catalog/recordings.csv as these variables say:
//   TEST_DRIVER_GPUS            one digit for each GPU: 0 is the H200, 1 the H100 (default "0")
//   TEST_DRIVER_INIT_ERROR      what cuInit returns
//   TEST_DRIVER_LAST_ATTRIBUTE  later attributes fail, as on an older driver
//   TEST_DRIVER_MAJOR           replaces the capability's major number
//   TEST_DRIVER_BROKEN_GPU      the ordinal that cuDeviceGet fails for
// It has no call that creates a context.
#include <cuda.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace {

struct Recording {
    std::map<std::string, std::string> named;
    std::vector<int> attributes; ///< From id 1.
};

const Recording& recordingOf(char digit) {
    static const auto recordings = [] {
        std::vector<Recording> all(2);
        std::ifstream file(RECORDINGS_CSV);
        for (std::string line; std::getline(file, line);) {
            std::istringstream cells(line);
            std::string key;
            std::getline(cells, key, ',');
            for (Recording& recording : all) {
                std::getline(cells, recording.named[key], ',');
                if (key.starts_with("CU_")) {
                    recording.attributes.push_back(std::stoi(recording.named[key]));
                }
            }
        }
        return all;
    }();
    return recordings.at(digit - '0');
}

int setting(const char* name, int byDefault) {
    const char* value = std::getenv(name);
    return value != nullptr ? std::stoi(value) : byDefault;
}

std::string gpus() {
    const char* value = std::getenv("TEST_DRIVER_GPUS");
    return value != nullptr ? value : "0";
}

const Recording& recordingFor(CUdevice device) {
    return recordingOf(gpus().at(device));
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
CUresult cuInit(unsigned /*flags*/) {
    return static_cast<CUresult>(setting("TEST_DRIVER_INIT_ERROR", 0));
}

CUresult cuDriverGetVersion(int* version) {
    *version = std::stoi(recordingOf('0').named.at("driver_cuda_version"));
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
    *count = static_cast<int>(gpus().size());
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
    *device = ordinal;
    return ordinal == setting("TEST_DRIVER_BROKEN_GPU", -1) ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char* name, int capacity, CUdevice device) {
    name[recordingFor(device).named.at("name").copy(name, capacity - 1)] = '\0';
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
    *bytes = std::stoull(recordingFor(device).named.at("global_memory_bytes"));
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
    std::ranges::fill(uuid->bytes, static_cast<char>(0xA0 + device));
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
    const auto& attributes = recordingFor(device).attributes;
    if (attribute < 1 || attribute > setting("TEST_DRIVER_LAST_ATTRIBUTE", static_cast<int>(attributes.size()))) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    *value = attributes.at(attribute - 1);
    if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) {
        *value = setting("TEST_DRIVER_MAJOR", *value);
    } else if (attribute == CU_DEVICE_ATTRIBUTE_PCI_BUS_ID) {
        *value += device;
    }
    return CUDA_SUCCESS;
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
