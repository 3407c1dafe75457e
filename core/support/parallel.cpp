#include "warpfit/support/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace warpfit {

std::size_t workerCount() {
    return std::max(1U, std::thread::hardware_concurrency());
}

void forEachInParallel(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work) {
    std::atomic<std::size_t> next = 0;
    const auto drain = [&](std::size_t worker) {
        try {
            for (std::size_t item = next++; item < count; item = next++) {
                work(item, worker);
            }
        } catch (...) {
            next = count;
            throw;
        }
    };
    std::vector<std::future<void>> helpers;
    for (std::size_t worker = 1; worker < std::min(count, workerCount()); ++worker) {
        helpers.push_back(std::async(std::launch::async, drain, worker));
    }
    drain(0);
    std::ranges::for_each(helpers, &std::future<void>::get);
}

} // namespace warpfit
