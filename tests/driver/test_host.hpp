#pragma once

#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

// The computer that the test driver and the test NVML describe, from resources/catalog/recordings.csv.
// TEST_DRIVER_GPUS has one character for each slot (default "0"):
//   0  an H200        h  an H200 that CUDA does not list
//   1  an H100        m  an H200 with two MIG slices, of which CUDA lists the first
namespace warpfit::test_host {

inline constexpr int slicesPerGpu = 2;
inline constexpr int sliceMultiprocessors = 32;

struct Recording {
    std::map<std::string, std::string> named;
    std::vector<int> attributes; ///< From id 1.
};

inline const Recording& recordingOf(char kind) {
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
    return recordings.at(kind == '1' ? 1 : 0);
}

inline int setting(const char* name, int byDefault) {
    const char* value = std::getenv(name);
    return value != nullptr ? std::stoi(value) : byDefault;
}

inline std::string gpus() {
    const char* value = std::getenv("TEST_DRIVER_GPUS");
    return value != nullptr ? value : "0";
}

inline const Recording& recordingFor(int slot) {
    return recordingOf(gpus().at(slot));
}

/// Every byte of a UUID is this one.
inline int uuidByte(int slot, int slice) {
    return slice < 0 ? 0xA0 + slot : 0xC0 + (slicesPerGpu * slot) + slice;
}

} // namespace warpfit::test_host
