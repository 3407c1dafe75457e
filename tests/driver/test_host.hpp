#pragma once

#include <algorithm>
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
// TEST_MACHINE names one of `machines` instead, and TEST_FAULTS lists its faults, such as "3:narrow 5:hot".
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

struct Machine {
    std::string key;
    std::string slots;
    std::string gpuName;
    unsigned pcieGeneration = 4;
    unsigned pcieWidth = 16;
    unsigned nvLinks = 0;
    unsigned nvLinkMegabytesPerSecond = 0;
    bool hasNvSwitch = false; ///< Otherwise bridges join pairs.
    bool hasEcc = false;
    unsigned watts = 0;
};

/// Null for the plain computer.
inline const Machine* machine() {
    // clang-format off
    static const std::vector<Machine> machines{
        // key          slots               name                                  PCIe    NVLinks      switch  ECC    watts
        {"server",      "11111111",         "NVIDIA H100 80GB HBM3",              5, 16,  18, 26'562,  true,   true,  700},
        {"large",       "1111m111111111m1", "NVIDIA H100 80GB HBM3",              5, 16,  18, 26'562,  true,   true,  700},
        {"workstation", "1111",             "NVIDIA RTX A6000",                   4, 16,  4,  14'062,  false,  true,  300},
        {"laptop",      "1",                "NVIDIA GeForce RTX 4070 Laptop GPU", 4, 8,   0,  0,       false,  false, 80}};
    // clang-format on
    const char* key = std::getenv("TEST_MACHINE");
    const auto found = std::ranges::find(machines, key != nullptr ? key : "", &Machine::key);
    return found != machines.end() ? &*found : nullptr;
}

inline bool hasFault(int slot, const std::string& fault) {
    const char* faults = std::getenv("TEST_FAULTS");
    const std::string all = ' ' + std::string(faults != nullptr ? faults : "") + ' ';
    return all.find(' ' + std::to_string(slot) + ':' + fault + ' ') != std::string::npos;
}

inline std::string gpus() {
    if (const Machine* played = machine()) {
        return played->slots;
    }
    const char* value = std::getenv("TEST_DRIVER_GPUS");
    return value != nullptr ? value : "0";
}

inline const Recording& recordingFor(int slot) {
    return recordingOf(machine() != nullptr ? '1' : gpus().at(slot));
}

inline std::string gpuName(int slot) {
    const char* other = std::getenv("TEST_DRIVER_NAME");
    if (other != nullptr) {
        return other;
    }
    return machine() != nullptr ? machine()->gpuName : recordingFor(slot).named.at("name");
}

/// Every byte of a UUID is this one.
inline int uuidByte(int slot, int slice) {
    return slice < 0 ? 0xA0 + slot : 0xC0 + (slicesPerGpu * slot) + slice;
}

} // namespace warpfit::test_host
