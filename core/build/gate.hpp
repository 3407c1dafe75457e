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
std::vector<std::string> uncheckedParts(const FittedBuild& before, const FittedBuild& after, const LaunchChoice& choice,
                                        std::span<const BuildCheck> checks);

// What all gates share.

inline constexpr std::string_view unknownColumnsObstacle =
    "it depends on the columns of tensor memory, which a binary does not record; give --tensor-columns";

inline constexpr std::string_view unknownBlockSizeObstacle =
    "it depends on the block size, which the file does not give; add a profile of a run, or give --assume-threads";

/// Counts the kernels that each check could not judge, by cause. What it is given must outlive it.
class ObstacleTally {
public:
    /// An empty `obstacle` is none.
    void add(std::string_view check, std::string_view obstacle, const Kernel& kernel);
    void appendTo(std::vector<std::string>& parts) const;

private:
    /// By check and obstacle: how many kernels, and the first of them.
    std::map<std::pair<std::string_view, std::string_view>, std::pair<std::int64_t, std::string_view>> m_kernels;
};

void dropRepeatedParts(std::vector<std::string>& parts);

} // namespace warpfit
