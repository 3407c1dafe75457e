#pragma once

#include "warpfit/profile/timeline/host_side.hpp"
#include "warpfit/profile/timeline/named_kernels.hpp"

#include <span>

namespace warpfit {

/// When the steps that count began and ended on the GPU.
struct StepBounds {
    StepSource source = StepSource::Whole;
    std::int64_t fromNs = 0;
    std::int64_t toNs = 0;
    std::int64_t count = 1;
    std::int64_t warmUpSteps = 0;
    std::int64_t warmUpFromNs = fromNs;
    std::string mark;

    [[nodiscard]] bool holds(std::int64_t ns) const {
        return ns >= fromNs && (ns < toNs || source == StepSource::Whole);
    }
};

/// By marks, or else by repetition, or else the whole. `events` must have a kernel.
StepBounds findSteps(std::span<const Launched> events, const HostSide& host, NamedKernels& named);

} // namespace warpfit
