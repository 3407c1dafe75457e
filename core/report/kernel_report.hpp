#pragma once

#include "warpfit/report/report.hpp"
#include "warpfit/workload/workload_diff.hpp"

namespace warpfit {

struct GateVerdict;

/// One row for each kernel.
Report kernelReport(const KernelListPointer& list);

/// What `kernels --fail-on` prints: prose has only the failures, and CSV and JSON every kernel too.
Report kernelGateReport(const KernelListPointer& list, GateVerdict verdict);

/// The kernels that were added, removed and changed, led by the `top` changes in time if there are any. The Markdown
/// suits a pull request.
Report diffReport(const WorkloadDiffPointer& diff, std::size_t top = usualTopKernels);

} // namespace warpfit
