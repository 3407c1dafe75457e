#pragma once

#include "ui/state/workbench.hpp"
#include "warpfit/kernel/kernel_origin.hpp"

namespace warpfit::ui {

/// The kernel that the launch came from, or null. It lasts until the workbench changes.
inline const Kernel* kernelOnBench(const Workbench& workbench) {
    const auto& open = workbench.kernel();
    return open ? &open->kernel : nullptr;
}

/// Then the block size is shown and set as num_warps.
inline bool isTritonOnBench(const Workbench& workbench) {
    const Kernel* kernel = kernelOnBench(workbench);
    return kernel != nullptr && originOf(*kernel) == KernelOrigin::Triton;
}

} // namespace warpfit::ui
