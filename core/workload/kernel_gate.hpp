#pragma once

#include "warpfit/workload/kernel_list.hpp"

#include <array>
#include <cstdint>

// Checks of one build, which need no earlier one.
namespace warpfit {

enum class KernelCheck : std::uint8_t { Launch, Spills, Occupancy };

inline constexpr std::array allKernelChecks{KernelCheck::Launch, KernelCheck::Spills, KernelCheck::Occupancy};

/// For --fail-on, and for "failures" in JSON.
std::string_view kernelCheckKey(KernelCheck check);

struct KernelGate {
    std::vector<KernelCheck> checks;
    double leastOccupancyPercent = 0;
};

struct KernelFailure {
    std::size_t kernel = 0;
    KernelCheck check{};
    std::string reason; ///< It follows the kernel's name: "spills 16 bytes".
};

struct GateVerdict {
    std::vector<KernelFailure> failures; ///< By check, and then in the order of the kernels.
    std::vector<std::string> unchecked;  ///< A gate passes only if this is empty too.
    std::vector<std::string> notes;      ///< What the verdict assumes.
};

GateVerdict judgeKernels(const KernelList& list, const KernelGate& gate);

} // namespace warpfit
