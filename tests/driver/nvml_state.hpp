#pragma once

#include <atomic>
#include <chrono>

namespace warpfit::test {

/// What the test NVML's `testNvmlState()` returns, so that a test can change a GPU in mid-run.
struct NvmlState {
    std::atomic<bool> isLost = false;
    std::atomic<bool> hangs = false;
    std::atomic<int> hungSlot = -1;
    std::atomic<int> readings = 0;
    std::atomic<int> sessions = 0; ///< Initialisations that have not been shut down.
    std::atomic<int> mainThreadShutdowns = 0;
    std::atomic<std::chrono::steady_clock::time_point> lastStart;
};

} // namespace warpfit::test
