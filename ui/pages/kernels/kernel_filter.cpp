#include "ui/pages/kernels/kernel_filter.hpp"

#include "warpfit/support/numbers.hpp"
#include "warpfit/support/parallel.hpp"

#include <algorithm>
#include <cstring>

namespace warpfit::ui {
namespace {

using Row = KernelRows::Row;

std::vector<char> rowsWithWords(const std::vector<Row>& rows, const std::vector<std::string>& words) {
    constexpr std::size_t rowsPerJob = 8192;
    std::vector<char> matches(rows.size());
    forEachInParallel(divideRoundingUp(rows.size(), rowsPerJob), [&](std::size_t job, std::size_t /*worker*/) {
        for (std::size_t i = job * rowsPerJob; i < std::min(rows.size(), (job + 1) * rowsPerJob); ++i) {
            matches[i] = static_cast<char>(std::ranges::all_of(words, [&row = rows[i]](const std::string& word) {
                return std::strstr(row.searchText.c_str(), word.c_str()) != nullptr;
            }));
        }
    });
    return matches;
}

std::optional<int> binOf(const KernelFit& fit) {
    if (!fit.occupancy) {
        return std::nullopt;
    }
    return std::min(occupancyBins - 1,
                    divideRoundingUp(fit.occupancy->warpsPerSm() * (occupancyBins - 1), fit.occupancy->maxWarpsPerSm));
}

} // namespace

FilteredKernels filterKernels(const KernelRows& all, const std::vector<int>& sorted, const KernelFilter& filter) {
    FilteredKernels result;
    std::vector<char> shown = rowsWithWords(all.rows(), filter.words);
    for (std::size_t i = 0; i < shown.size(); ++i) {
        if (shown[i] == 0) {
            continue;
        }
        const Row& row = all.rows()[i];
        const std::array<bool, quickFilterCount> holds{row.kernel->maySpill(), row.fit->cannotLaunch(),
                                                       row.fit->isJustPastCliff, row.change != nullptr};
        bool passes = true;
        for (std::size_t kind = 0; kind < quickFilterCount; ++kind) {
            if (holds.at(kind)) {
                ++result.quickCounts.at(kind);
            } else if (filter.quick.at(kind)) {
                passes = false;
            }
        }
        const auto bin = binOf(*row.fit);
        if (passes && bin && !row.isRemoved()) {
            ++result.histogram.at(*bin).at(static_cast<std::size_t>(row.limiters.first()));
        }
        shown[i] = static_cast<char>(passes && (!filter.bin || bin == filter.bin));
    }
    std::ranges::copy_if(sorted, std::back_inserter(result.rows), [&shown](int row) { return shown[row] != 0; });
    return result;
}

} // namespace warpfit::ui
