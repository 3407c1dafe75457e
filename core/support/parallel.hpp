#pragma once

#include <cstddef>
#include <functional>
#include <iosfwd>
#include <string>

namespace warpfit {

/// The cores that this process may use.
std::size_t workerCount();

/// Calls `work(item, worker)` for every item below `count`, on all cores. The first exception stops it, and is
/// thrown again here.
void forEachInParallel(std::size_t count, const std::function<void(std::size_t item, std::size_t worker)>& work);

/// Likewise in ranges, for items that each take little time.
void forEachRangeInParallel(std::size_t count, const std::function<void(std::size_t first, std::size_t end)>& work);

/// Writes the text of every item below `count`. It makes them on all cores, a batch at a time.
void writeInOrder(std::ostream& out, std::size_t count, const std::function<std::string(std::size_t)>& textOf);

} // namespace warpfit
