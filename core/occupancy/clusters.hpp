#pragma once

#include "warpfit/occupancy/occupancy.hpp"

#include <optional>
#include <string>
#include <vector>

namespace warpfit {

struct SmGroupUse {
    int multiprocessors = 0;
    int clusters = 0;
    int idleMultiprocessors = 0;
    double fill = 0; ///< The share of its block slots that clusters take.
};

/// How the clusters of a launch fill the whole GPU.
struct ClusterFit {
    int activeClusters = 0;
    int activeBlocks = 0;
    int multiprocessors = 0;
    std::optional<int> idleMultiprocessors; ///< Absent for an upper bound.
    double gpuOccupancy = 0;
    bool isUpperBound = false;      ///< The device's SM groups are unknown, so the GPU counts as one group.
    std::vector<SmGroupUse> groups; ///< Empty if unknown.
};

/// Absent without a cluster or an SM count.
std::optional<ClusterFit> clusterFit(const GpuLimits& limits, const Launch& launch);

/// "30 clusters at once (120 blocks), 12 of 132 SMs idle: 11.36 % over the whole GPU."
std::string describe(const ClusterFit& fit);

} // namespace warpfit
