#pragma once

#include "warpfit/profile/timeline/timeline.hpp"

#include <span>

namespace warpfit {

/// Kernels, and copies to or from the host. Fills and the like come and go with the allocator.
template <typename Event>
std::vector<const GpuEvent*> patternEventsOf(std::span<const Event> events) {
    std::vector<const GpuEvent*> shaping;
    for (const GpuEvent& event : events) {
        if (event.isKernel() || event.copy != CopyKind::OnDevice) {
            shaping.push_back(&event);
        }
    }
    return shaping;
}

/// The places at which the pattern of such events starts again, or none if most of them follow no pattern.
/// Small differences between its rounds are allowed, as are start-up before them and anything after.
std::vector<std::size_t> findRepetition(std::span<const GpuEvent* const> events);

} // namespace warpfit
