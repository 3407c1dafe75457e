#pragma once

#include "warpfit/kernel/kernel.hpp"

#include <optional>
#include <string_view>

namespace warpfit {

/// The launch in the JSON file that Triton keeps beside each cubin.
struct TritonLaunch {
    int threads = 0;
    int dynamicSharedBytes = 0;
    std::optional<Extent> cluster;
    bool usesTensorMemory = false;

    void applyTo(Kernel& kernel) const;
};

bool isTritonMetadata(std::string_view text);

/// Throws InputError.
TritonLaunch readTritonMetadata(std::string_view text);

} // namespace warpfit
