#pragma once

#include "warpfit/kernel/kernel_fit.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace warpfit {

/// A build's kernels, and a fit for each.
struct BuildView {
    std::span<const Kernel> kernels;
    std::span<const KernelFit> fits;
};

/// A kernel that was added, removed or changed. The indexes are into the two builds.
struct KernelChange {
    std::optional<std::size_t> before;
    std::optional<std::size_t> after;
    std::vector<std::string> differences; ///< "registers 64 → 72"
    bool losesOccupancy = false;
    bool spillsMore = false; ///< By spill bytes if both builds record them, and else by stack.
};

/// Pairs kernels by name, and by capability too unless both builds were read for one device. Regressions come first.
std::vector<KernelChange> diffBuilds(const BuildView& before, const BuildView& after, bool forOneDevice);

} // namespace warpfit
