#pragma once

#include "warpfit/build/build.hpp"

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace warpfit {

/// A kernel that was added, removed or changed. The indexes are into the two builds.
struct KernelChange {
    std::optional<std::size_t> before;
    std::optional<std::size_t> after;
    std::vector<std::string> differences; ///< "registers 64 → 72"; what got worse comes first.
    bool losesOccupancy = false;
    bool spillsMore = false; ///< By spill bytes if both builds record them, and else by stack.
};

KernelChange changeBetween(const BuildView& before, std::size_t oldIndex, const BuildView& after, std::size_t newIndex);

/// Visits every kernel, changed or not. It pairs them by name, and by capability too unless both builds were read for
/// one device. Those that are left pair up by their stem.
void forEachPair(const BuildView& before, const BuildView& after, bool forOneDevice,
                 const std::function<void(KernelChange&)>& visit);

/// The pairs that differ. Regressions come first.
std::vector<KernelChange> diffBuilds(const BuildView& before, const BuildView& after, bool forOneDevice);

/// "added", "removed", or the differences.
std::string changeText(const KernelChange& change);

} // namespace warpfit
