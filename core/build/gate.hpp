#pragma once

#include "warpfit/build/build_diff.hpp"

namespace warpfit {

/// One way in which a kernel can get worse.
struct BuildCheck {
    std::string_view key; ///< For --fail-on, and for "regressions" in JSON.
    bool KernelChange::* regressed;
    /// Why the pair cannot be judged; empty if it can.
    std::string_view (*obstacle)(const Kernel& before, const KernelFit& oldFit, const Kernel& after,
                                 const KernelFit& newFit);
};

std::span<const BuildCheck> buildChecks();

/// What the checks could not judge, as phrases: input that gave no kernels, and kernels that lack a figure.
/// A gate passes only if this is empty.
std::vector<std::string> uncheckedParts(const FittedBuild& before, const FittedBuild& after,
                                        std::span<const BuildCheck> checks);

} // namespace warpfit
