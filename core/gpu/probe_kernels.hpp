#pragma once

#include <compare>
#include <cstdint>
#include <string>

// The PTX of the kernels that Warpfit runs. The driver compiles it, so no Toolkit is needed.
namespace warpfit {

struct CounterKernel {
    int registers = 0;
    int staticSharedBytes = 0;
    int barriers = 0;

    auto operator<=>(const CounterKernel&) const = default;
};

/// The start of the memory that the counter kernel writes. A count for each SM id follows it, and then the SM id of
/// each block along x.
struct CounterHeader {
    std::uint64_t deadlineNs;
    std::uint32_t ranUnbroken; ///< Some warp ran without a pause for the second half of the wait.
    std::uint32_t padding;
};
inline constexpr int mostSmIds = 1024;

/// Entry `count(memory, holdNs, zero)`. The first block sets a deadline; every block that starts before it counts
/// itself on its SM and stays until then, so the counts are blocks that were resident together. A branch that is
/// never taken holds the registers, shared memory and barriers. `liveValues` is how many values it keeps alive.
std::string counterPtx(const CounterKernel& kernel, int liveValues);

/// Enough to make the compiler use every register that it is allowed.
constexpr int liveValuesToFill(int registers) {
    return registers + 16;
}

/// Entries `copy4`, `copy16` and `copy64(from, to, bytes)`, by the bytes that a thread has in flight. `bytes` must be
/// a multiple of that times the grid's threads.
/// Entries `fma32` and `fma64(memory, rounds)`, which write the cycles and nanoseconds that one thread took.
std::string ratePtx();
inline constexpr int multiplyAddsPerRound = 512;

} // namespace warpfit
