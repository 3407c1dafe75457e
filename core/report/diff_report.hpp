#pragma once

#include "warpfit/build/build_diff.hpp"
#include "warpfit/report/report.hpp"

namespace warpfit {

/// What writeDiffReport() writes. All of these must outlive it.
Report buildDiffReport(const BuildView& before, const BuildView& after, std::span<const KernelChange> changes,
                       const std::vector<std::string>& unchecked, const Device* device);

} // namespace warpfit
