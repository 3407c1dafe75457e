#pragma once

#include "warpfit/formats/table.hpp"
#include "warpfit/kernel/build_diff.hpp"

#include <iosfwd>
#include <span>
#include <string>

namespace warpfit {

/// One row for each kernel. `device` is null if each is on its own architecture.
void writeKernelReport(std::ostream& out, const BuildView& build, const Device* device, Format format);

/// The kernels that were added, removed and changed. The Markdown suits a pull request.
std::string diffReport(const BuildView& before, const BuildView& after, std::span<const KernelChange> changes,
                       const Device* device, Format format);

// The cells that the window's table shares with the text report.

std::string percentOrDash(std::optional<double> fraction);
/// "37.5 %", "cannot launch", or "-" where it is not modelled.
std::string occupancyText(const KernelFit& fit);
/// Static plus dynamic bytes, after "≈" if a profiler rounded them.
std::string sharedText(const Kernel& kernel);
/// "256 (bound)"
std::string threadsText(const KernelFit& fit);
/// "added", "removed", or the differences.
std::string changeText(const KernelChange& change);

} // namespace warpfit
