#pragma once

#include "warpfit/kernel/kernel_fit.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace warpfit {

/// One compilation of a kernel.
struct TuningStep {
    std::optional<int> registerCap; ///< Absent for the kernel as written.
    Kernel kernel;
    Occupancy occupancy;

    [[nodiscard]] int spillBytes() const { return kernel.allSpillBytes().value_or(0); }
};

/// What each register cap costs a kernel, on one device and for one launch.
struct Tuning {
    TuningStep asWritten;
    Launch launch;                 ///< With the registers of `asWritten`.
    std::vector<TuningStep> steps; ///< From the highest cap.
    std::vector<std::string> notes;
    std::string compiler;      ///< "ptxas 13.0.88", with "Triton's" before it for Triton's own copy.
    bool needsCapFlag = false; ///< It calls functions that are compiled apart, which no attribute of its own reaches.
    // What was tuned, and with what beside its project's flags.
    std::filesystem::path file;
    std::vector<std::string> nvccFlags;
    std::filesystem::path compileCommands;
    std::vector<std::filesystem::path> sources; ///< The user's files that were compiled, headers too.

    /// The highest occupancy without spills, with the fewest changes; null if every compilation spills.
    [[nodiscard]] const TuningStep* best() const;
    /// "__launch_bounds__(256, 4)" and "__maxnreg__(64)": either makes the compiler keep to the step.
    /// For Triton it is "maxnreg=64" alone, and with `needsCapFlag` it is "-maxrregcount=64".
    [[nodiscard]] std::vector<std::string> attributesFor(const TuningStep& step) const;
    [[nodiscard]] std::string conclusion() const;
    /// The compilation that tells most about so many registers: one without spills that has no more of them, or else
    /// the one with the nearest cap that is no lower. Null if there is neither.
    [[nodiscard]] const TuningStep* stepFor(int registers) const;
};

/// The most registers of each occupancy step, downwards from the step that the launch's own count is on.
std::vector<int> registerCaps(const GpuLimits& limits, const Launch& launch);

} // namespace warpfit
