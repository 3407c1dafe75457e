#pragma once

#include "tests/driver/nvml_state.hpp"
#include "tests/support/testing.hpp"
#include "warpfit/gpu/enumerate.hpp"
#include "warpfit/gpu/shared_library.hpp"

namespace warpfit::test {

inline DriverLocation testDriver() {
    return {
        TEST_DRIVER_DIR "/libcuda.so.1", TEST_DRIVER_DIR "/libnvidia-ml.so.1", {}, std::chrono::seconds(10), "/absent"};
}

/// `kinds` is as TEST_DRIVER_GPUS in tests/driver/test_host.hpp.
inline LiveGpus testGpus(const char* kinds) {
    qputenv("TEST_DRIVER_GPUS", kinds);
    return enumerateGpus(testDriver());
}

/// As TEST_MACHINE and TEST_FAULTS.
inline LiveGpus testMachine(const char* key, const QByteArray& faults = {},
                            const DriverLocation& location = testDriver()) {
    qputenv("TEST_MACHINE", key);
    qputenv("TEST_FAULTS", faults);
    return inspectGpus(location);
}

inline NvmlState& testNvml() {
    NvmlState* (*const state)() = SharedLibrary(testDriver().nvmlLibrary).find("testNvmlState");
    return *state();
}

inline void resetTestDriver() {
    testNvml().isLost = testNvml().hangs = false;
    testNvml().hungSlot = -1;
    // No call may still be reading the variables.
    std::ignore = QTest::qWaitFor([] { return testNvml().sessions == 0; });
    for (const char* name : {"TEST_DRIVER_GPUS", "TEST_DRIVER_INIT_ERROR", "TEST_DRIVER_INIT_MS",
                             "TEST_DRIVER_LAST_ATTRIBUTE", "TEST_DRIVER_MAJOR", "TEST_DRIVER_BROKEN_GPU",
                             "TEST_NVML_INIT_ERROR", "TEST_MACHINE", "TEST_FAULTS", "CUDA_VISIBLE_DEVICES"}) {
        qunsetenv(name);
    }
}

} // namespace warpfit::test
