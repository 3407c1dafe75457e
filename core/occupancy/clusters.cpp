#include "warpfit/occupancy/clusters.hpp"

#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {

std::optional<ClusterFit> clusterFit(const GpuLimits& limits, const Launch& launch) {
    const auto multiprocessors = limits.multiprocessorsFor(launch);
    if (!launch.cluster || launch.cluster->count() < 1 || !multiprocessors || *multiprocessors < 1) {
        return std::nullopt;
    }
    const Occupancy occupancy = evaluate(limits, launch);
    const auto size = static_cast<int>(launch.cluster->count());
    const auto useOf = [&](int groupSms) {
        const int clusters = groupSms >= size ? groupSms * occupancy.blocksPerSm / size : 0;
        const double fill =
            clusters == 0 ? 0 : static_cast<double>(clusters) * size / (groupSms * occupancy.blocksPerSm);
        return SmGroupUse{groupSms, clusters, std::max(0, groupSms - (clusters * size)), fill};
    };

    ClusterFit fit{.multiprocessors = *multiprocessors};
    int idle = 0;
    for (const int groupSms : limits.smGroupsFor(launch)) {
        const SmGroupUse& use = fit.groups.emplace_back(useOf(groupSms));
        fit.activeClusters += use.clusters;
        idle += use.idleMultiprocessors;
    }
    if (fit.groups.empty()) {
        const SmGroupUse whole = useOf(*multiprocessors);
        fit.activeClusters = whole.clusters;
        idle = whole.idleMultiprocessors;
        fit.isUpperBound = size > 1 && whole.clusters > 0;
    }
    fit.idleMultiprocessors = fit.isUpperBound ? std::nullopt : std::optional(idle);
    fit.activeBlocks = fit.activeClusters * size;
    fit.gpuOccupancy = static_cast<double>(fit.activeBlocks) * occupancy.warpsPerBlock /
                       (static_cast<double>(*multiprocessors) * limits.maxWarpsPerSm);
    return fit;
}

std::string describe(const ClusterFit& fit) {
    const std::string clusters = fmt::format("{} at once ({})", formatCount(fit.activeClusters, "cluster"),
                                             formatCount(fit.activeBlocks, "block"));
    const std::string share = formatPercent(fit.gpuOccupancy);
    if (!fit.idleMultiprocessors) {
        return fmt::format("At most {}: at most {} over the whole GPU.", clusters, share);
    }
    return fmt::format("{}, {} of {} idle: {} over the whole GPU.", clusters, *fit.idleMultiprocessors,
                       formatCount(fit.multiprocessors, "SM"), share);
}

} // namespace warpfit
