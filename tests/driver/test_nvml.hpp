#pragma once

#include "tests/driver/nvml_state.hpp"
#include "tests/driver/test_host.hpp"
#include "warpfit/gpu/nvml.hpp"

#include <thread>

struct warpfit::nvml::OpaqueDevice {
    int slot;
    int slice;
};

// What the two halves of the test NVML share.
namespace warpfit::test_host {

inline test::NvmlState state;

inline unsigned attribute(int slot, int id) {
    return recordingFor(slot).attributes.at(id - 1);
}

inline nvml::PciInfo pciOf(int slot) {
    return {.domain = attribute(slot, 50), .bus = attribute(slot, 33) + slot, .device = attribute(slot, 34)};
}

inline nvml::Status health() {
    while (state.hangs) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return state.isLost ? nvml::gpuIsLost : nvml::success;
}

template <typename T>
nvml::Status give(T* place, std::type_identity_t<T> value) {
    *place = value;
    return health();
}

/// For a reading, which a GPU that is out of order does not give.
template <typename T>
nvml::Status giveFor(nvml::Handle gpu, T* place, std::type_identity_t<T> value) {
    const bool hangsForGood = hasFault(gpu->slot, "hung");
    while (state.hungSlot == gpu->slot || hangsForGood) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    if (hasFault(gpu->slot, "reset") || hasFault(gpu->slot, "errors")) {
        return hasFault(gpu->slot, "reset") ? nvml::resetRequired : nvml::unknownError;
    }
    return give(place, value);
}

} // namespace warpfit::test_host
