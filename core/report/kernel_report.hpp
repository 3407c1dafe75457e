#pragma once

#include "warpfit/build/build_diff.hpp"
#include "warpfit/kernel/kernel_fields.hpp"
#include "warpfit/report/table.hpp"

#include <iosfwd>
#include <span>
#include <string>

namespace warpfit {

/// One row for each kernel. `device` is null if each is on its own architecture.
void writeKernelReport(std::ostream& out, const BuildView& build, const Device* device, Format format);

/// The kernels that were added, removed and changed. The Markdown suits a pull request.
std::string diffReport(const BuildView& before, const BuildView& after, std::span<const KernelChange> changes,
                       const Device* device, Format format);

/// The same, with what a gate could not check.
void writeDiffReport(std::ostream& out, const BuildView& before, const BuildView& after,
                     std::span<const KernelChange> changes, const std::vector<std::string>& unchecked,
                     const Device* device, Format format);

} // namespace warpfit
