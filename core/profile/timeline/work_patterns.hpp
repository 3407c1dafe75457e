#pragma once

#include "warpfit/profile/timeline/host_side.hpp"

#include <span>

namespace warpfit {

/// One launch of a kernel, with what is known of its work.
struct KernelWork {
    const Launched* event = nullptr;
    const KernelTraits* traits = nullptr;
    std::uint32_t operatorPlace = SpanContext::none; ///< The one that it does the work of.
    std::shared_ptr<const OperatorCost> cost;
    KernelKind kind = KernelKind::Other;
    WorkPattern pattern = WorkPattern::None;
    bool isLongestInChain = false;
};

/// Gives a pattern, and the kind that follows from it, to the kernels that are part of one. Each is in at most one.
void findPatterns(std::span<KernelWork> kernels, const HostSide& host);

} // namespace warpfit
