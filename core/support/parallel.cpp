#include "warpfit/support/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <ostream>
#include <thread>
#include <vector>

namespace warpfit {
namespace {

constexpr std::size_t itemsPerRange = 128;

} // namespace

std::size_t workerCount() {
    static const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
    return cores;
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

void forEachRangeInParallel(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work) {
    forEachInParallel((count + itemsPerRange - 1) / itemsPerRange, [&](std::size_t range, std::size_t /*worker*/) {
        work(range * itemsPerRange, std::min(count, (range + 1) * itemsPerRange));
    });
}

void writeInOrder(std::ostream& out, std::size_t count, const std::function<std::string(std::size_t)>& textOf) {
    constexpr std::size_t rangesPerBatch = 32;
    std::vector<std::string> parts(rangesPerBatch);
    for (std::size_t done = 0; done < count; done += itemsPerRange * rangesPerBatch) {
        forEachRangeInParallel(std::min(count - done, itemsPerRange * rangesPerBatch),
                               [&](std::size_t first, std::size_t end) {
                                   for (std::size_t item = first; item < end; ++item) {
                                       parts[first / itemsPerRange] += textOf(done + item);
                                   }
                               });
        for (std::string& part : parts) {
            out << part;
            part.clear();
        }
    }
}

} // namespace warpfit
