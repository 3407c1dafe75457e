#pragma once

#include "warpfit/kernel/kernel.hpp"
#include "warpfit/kernel/kernel_run.hpp"
#include "warpfit/occupancy/analysis.hpp"
#include "warpfit/report/report.hpp"

#include <optional>
#include <string>

namespace warpfit {

struct ChosenKernel;

inline constexpr int mostTargetBlocks = 4096;

struct OccupancyReportOptions {
    std::optional<int> targetBlocksPerSm; ///< Adds the budgets for that many.
    bool explain = false;                 ///< Adds the arithmetic.
    std::optional<Kernel> kernel;         ///< The launch is this kernel's, and advice is in its terms.
    KernelRunPointer run;
};

/// One launch on one device, with advice. CSV holds the result alone.
Report occupancyReport(const Device& device, const Launch& launch, const OccupancyReportOptions& options = {});

Report occupancyReport(const ChosenKernel& chosen, OccupancyReportOptions options = {});

/// The `warpfit-cli occupancy` command for the launch, quoted for a POSIX shell.
std::string occupancyCommand(const Device& device, const Launch& launch);

} // namespace warpfit
