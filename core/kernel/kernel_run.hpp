#pragma once

#include "warpfit/device/device.hpp"
#include "warpfit/occupancy/launch.hpp"

#include <memory>

namespace warpfit {

struct Replay;
/// Null for a launch that was not chosen for replay.
using ReplayPointer = std::shared_ptr<const Replay>;

/// The resources and sizes of a launch, as a profiler gives them. What it does not say is absent.
struct LaunchShape {
    std::optional<Extent> threads;
    std::optional<Extent> grid;
    std::optional<Extent> cluster;
    std::optional<int> registers;
    int staticSharedBytes = 0;
    std::optional<int> dynamicSharedBytes; ///< Where the profiler gives only the sum, that is here.
    int sharedToleranceBytes = 0;          ///< How far the profiler's rounding can have moved their sum.
    std::optional<int> barriers;
    bool barriersAreInferred = false;
    std::optional<int> stackBytes;
    std::optional<int> carveoutPercent;
    std::optional<int> multiprocessors; ///< Where it had only some of the GPU's.

    [[nodiscard]] int sharedBytes() const { return staticSharedBytes + dynamicSharedBytes.value_or(0); }

    bool operator==(const LaunchShape&) const = default;
};

/// How a profile saw a kernel run.
struct KernelRun {
    LaunchShape shape; ///< Of several, the one that was replayed, or else took longest.
    std::optional<Device> gpu;
    std::optional<std::int64_t> calls; ///< Absent for a launch that Nsight Compute lists on its own.
    std::optional<std::int64_t> totalNs;
    std::optional<double> profilerOccupancy; ///< The profiler's own theoretical figure.
    std::optional<double> achievedOccupancy;
    bool hasCode = false; ///< A build has the kernel. Otherwise all its figures are the profiler's.
    ReplayPointer replay; ///< Of that shape.
};

/// Null for a kernel that no profile has.
using KernelRunPointer = std::shared_ptr<const KernelRun>;

} // namespace warpfit
