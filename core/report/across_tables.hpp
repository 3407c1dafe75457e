#pragma once

#include "warpfit/build/kernel_code.hpp"
#include "warpfit/report/report.hpp"

// Launches across GPUs, where each GPU runs its own code of their kernel.
namespace warpfit {

/// Follows a figure that is worked out with another GPU's code, since there is none for this one.
inline constexpr std::string_view otherCodeMark = "*";
inline constexpr std::string_view cannotRunMark = "×";

/// A launch, and the kernel that it came from, if any. What it points to must outlive it.
struct LaunchAcross {
    Launch launch;
    const Kernel* kernel = nullptr;
    Launch compiled;                             ///< The launch of `kernel` before the user changed it.
    std::optional<ComputeCapability> capability; ///< Such GPUs take `kernel`, whatever else there is.
    const KernelCode* code = nullptr;            ///< Null if no more than `kernel` is known.
    const KernelRun* run = nullptr;
};

/// acrossTable(), and for a kernel also the target and registers of each GPU's code.
Table codeAcrossTable(std::span<const Device> devices, const LaunchAcross& across);

/// The occupancy in per cent on each of `devices`: "37.5", "37.5*" or "×".
Row occupanciesAcross(std::span<const Device> devices, const LaunchAcross& across);

/// All that is behind one such cell, in lines.
std::vector<std::string> describeOn(const Device& device, const LaunchAcross& across);

} // namespace warpfit
