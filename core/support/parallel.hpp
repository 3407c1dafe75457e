#pragma once

#include <cstddef>
#include <functional>

namespace warpfit {

/// The cores that this process may use.
std::size_t workerCount();

/// Calls `work(item, worker)` for every item below `count`, on all cores. The first exception stops it, and is
/// thrown again here.
void forEachInParallel(std::size_t count, const std::function<void(std::size_t item, std::size_t worker)>& work);

} // namespace warpfit
