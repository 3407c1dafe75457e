#pragma once

#include "ui/state/kernel_rows.hpp"

#include <array>

namespace warpfit::ui {

enum class QuickFilter : std::uint8_t { Spills, CannotLaunch, JustPastCliff, Changed };
inline constexpr std::size_t quickFilterCount = 4;

/// Bin 0 cannot launch. The others are eighths of full occupancy, each with its upper edge.
inline constexpr int occupancyBins = 9;

/// A row is shown if it meets all of these.
struct KernelFilter {
    std::vector<std::string> words; ///< In lower case.
    std::array<bool, quickFilterCount> quick{};
    std::optional<int> bin;
};

struct FilteredKernels {
    std::vector<int> rows;
    /// Among the rows that match the words.
    std::array<int, quickFilterCount> quickCounts{};
    /// By bin and first limiter, among the rows that meet all but the filter's own bin.
    std::array<std::array<int, allLimiters.size()>, occupancyBins> histogram{};
};

/// The rows come in the order of `sorted`.
FilteredKernels filterKernels(const KernelRows& all, const std::vector<int>& sorted, const KernelFilter& filter);

} // namespace warpfit::ui
