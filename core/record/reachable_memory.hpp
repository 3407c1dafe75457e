#pragma once

#include "warpfit/documents/capture_file.hpp"
#include "warpfit/record/capture_link.hpp"

namespace warpfit {

struct LoadedModule {
    std::uint64_t handle = 0;
    std::string cubinName;
    std::string cubin;
};

struct MemoryLimits {
    std::uint64_t allBytes = 0;
    /// Past that, so much is taken after each pointer, or as much as fits.
    std::uint64_t windowBytes = 0;
    /// Though a parameter points there. Such a kernel may be waiting for the host, which a capture would hold up.
    bool goesOnWithoutHostMemory = false;
};

/// The allocations that the steps' parameters and the modules' variables point into, and those that pointers there lead
/// to. Any aligned word may be a pointer. Throws InputError, with a phrase for the user, also past the limits.
CapturedMemory findReachableMemory(const CaptureLink& link, std::span<const CapturedStep> steps,
                                   std::span<const LoadedModule> modules, const MemoryLimits& limits);

} // namespace warpfit
