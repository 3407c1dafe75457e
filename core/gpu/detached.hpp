#pragma once

#include <future>
#include <thread>

namespace warpfit {

/// On a thread that nothing waits for, since the driver can hang on a GPU that has left the bus.
template <typename Work>
auto startDetached(Work work) {
    // What the work holds is let go before its answer comes, so that no thread outlives a good answer in the driver.
    std::packaged_task task([held = std::move(work)]() mutable { return Work(std::move(held))(); });
    auto answer = task.get_future();
    std::thread(std::move(task)).detach();
    return answer;
}

} // namespace warpfit
