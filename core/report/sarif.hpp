#pragma once

#include "warpfit/kernel/kernel_lines.hpp"
#include "warpfit/workload/kernel_gate.hpp"
#include "warpfit/workload/workload_diff.hpp"

#include <filesystem>
#include <iosfwd>

// SARIF 2.1.0, for code scanning. It lists problems rather than figures, so it is no Format of a Report.
namespace warpfit {

enum class SarifRule : std::uint8_t { Launch, Spills, Occupancy, LostOccupancy, MoreSpills, MoreTime, NotChecked };

struct SarifResult {
    SarifRule rule{};
    bool failsGate = false;
    std::string message;
    const Kernel* kernel = nullptr; ///< Null if it concerns the whole input.
};

std::vector<SarifResult> sarifResultsOf(const BuildView& build, const GateVerdict& verdict, bool isGate);
/// The regressions. Those that are not in its gate are warnings.
std::vector<SarifResult> sarifResultsOf(const WorkloadDiff& diff);

struct SarifRun {
    std::vector<SarifResult> results;
    std::vector<std::string> unchecked;
    std::string input;              ///< The place of results that have no other.
    std::filesystem::path checkout; ///< Paths below it are written relative to it.
    /// Gives the file on disk that holds a kernel, or an empty path.
    std::function<std::filesystem::path(const Kernel&)> findFile;
    /// Gives each kernel's first line, where known.
    std::function<std::vector<std::optional<SourcePlace>>(std::span<const Kernel>)> findPlaces;
};

/// GitHub shows no more. The last one then counts the rest.
inline constexpr std::size_t mostSarifResults = 5000;

void writeSarif(std::ostream& out, SarifRun run);

} // namespace warpfit
