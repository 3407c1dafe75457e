#pragma once

#include "warpfit/kernel/kernel_run.hpp"
#include "warpfit/kernel/tuning.hpp"
#include "warpfit/occupancy/advice.hpp"
#include "warpfit/occupancy/analysis.hpp"
#include "warpfit/occupancy/budget.hpp"

#include <string>
#include <vector>

// What to tell the author of a kernel, in the terms of its origin. With a null kernel, they are those of CUDA C++.
namespace warpfit {

struct Suggestion {
    Advice advice;
    std::string change;    ///< "maxnreg=168"
    std::string sentence;  ///< "maxnreg=168 gives 18.75 % (12 blocks)"
    bool isCostly = false; ///< Tune found that its registers spill, or cannot be had.
};

/// An empty text has nothing to say.
struct Guidance {
    std::vector<Suggestion> suggestions; ///< Most warps first, and costly ones last. A library's kernel has none.
    std::string whereItWouldFit;         ///< For a launch that is over a limit.
    std::vector<std::string> remarks;    ///< Why there is no suggestion, or what the suggestions assume.
    std::string spillWarning;            ///< For suggestions whose spills are not known.
    std::string headroom;
    /// That the suggestions are not timed, and what they may cost beside spills. Empty for a launch that cannot run.
    std::vector<std::string> caveats;
};

/// With the kernel's `tuning`, advice to cut registers says what that was found to cost. With its `replay` on this GPU,
/// there is no suggestion where that has times.
Guidance guidanceFor(const GpuLimits& limits, const Launch& launch, const Kernel* kernel,
                     const Tuning* tuning = nullptr, const Replay* replay = nullptr);

/// "Tune found 300 spill bytes at 128 registers", or what else it found about so many. Empty if it found nothing.
std::string tunedCostOf(int registers, const Tuning* tuning);

/// `spillWarning`, with where that kernel's author sees spills.
std::string spillWarningFor(const Kernel* kernel);

/// The analysis's notes, without those that Triton or a library sees to, or that remarksOn() the kernel has.
std::vector<Note> notesToTell(const Analysis& analysis, const Kernel* kernel);

/// What to write to hold the kernel to a budget: "__launch_bounds__(256, 4)" or "num_warps=8, maxnreg=64".
/// Absent for a library's kernel, and where no budget reaches the target.
std::optional<std::string> budgetSetting(const Budget& budget, const Launch& launch, const Kernel* kernel);

/// "Most warps fit with …", as threads or num_warps. Empty for a library's kernel, and for a range.
std::string describeBestSizes(const GpuLimits& limits, const Launch& launch, const Kernel* kernel);

} // namespace warpfit
