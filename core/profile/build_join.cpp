#include "warpfit/profile/build_join.hpp"

#include "warpfit/kernel/replay_coverage.hpp"
#include "warpfit/profile/kernel_names.hpp"

#include <algorithm>
#include <tuple>

namespace warpfit {
namespace {

bool hasSameSizes(const Kernel& kernel, const LaunchShape& shape) {
    const auto threads = kernel.tritonThreads ? kernel.tritonThreads : kernel.requiredThreads;
    return !threads || !shape.threads || threads->count() == shape.threads->count();
}

bool hasSameResources(const Kernel& kernel, const LaunchShape& shape) {
    const int spareBytes = shape.sharedBytes() - kernel.staticSharedBytes - kernel.tritonSharedBytes.value_or(0);
    return std::max(kernel.registers, fewestRegistersInProfiles) ==
               std::max(shape.registers.value_or(kernel.registers), fewestRegistersInProfiles) &&
           spareBytes >= -shape.sharedToleranceBytes &&
           (!kernel.tritonSharedBytes || spareBytes <= shape.sharedToleranceBytes);
}

/// A profiler may give one rounded sum for static and dynamic shared memory, and guess at barriers. The code knows.
void correctByCode(const Kernel& kernel, LaunchShape& shape) {
    shape.dynamicSharedBytes = std::max(0, shape.sharedBytes() - kernel.staticSharedBytes);
    shape.staticSharedBytes = kernel.staticSharedBytes;
    shape.barriersAreInferred = false;
    if (kernel.tritonSharedBytes) {
        shape.sharedToleranceBytes = 0;
    }
}

/// The higher one stands for all of a kernel's shapes.
auto rankToShow(const LaunchGroup& group) {
    return std::tuple(group.replay && wasReplayed(*group.replay), group.replay != nullptr, group.tally.totalNs);
}

} // namespace

BuildIndex::BuildIndex(std::span<const Kernel> build) : m_build(build) {
    for (std::size_t place = 0; place < build.size(); ++place) {
        m_placesByKey[joinKey(build[place].name)].push_back(place);
    }
}

std::vector<std::size_t> BuildIndex::find(std::string_view name, const LaunchShape& shape,
                                          std::optional<ComputeCapability> gpu, bool ranThere) const {
    const auto found = m_placesByKey.empty() ? m_placesByKey.end() : m_placesByKey.find(joinKey(name));
    std::vector<std::size_t> places;
    if (found != m_placesByKey.end()) {
        std::ranges::copy_if(found->second, std::back_inserter(places), [&](std::size_t place) {
            const Kernel& kernel = m_build[place];
            return (!gpu || !kernel.target || kernel.target->runsOn(*gpu)) && hasSameSizes(kernel, shape) &&
                   (!ranThere || hasSameResources(kernel, shape));
        });
    }
    if (gpu && !places.empty()) {
        // The driver picks the nearest target.
        const auto capabilityAt = [&](std::size_t place) {
            return m_build[place].target.value_or(Target{*gpu}).capability;
        };
        const ComputeCapability nearest = capabilityAt(std::ranges::max(places, {}, capabilityAt));
        std::erase_if(places, [&](std::size_t place) { return capabilityAt(place) != nearest; });
    }
    return places;
}

KernelRun runOf(const LaunchGroup& group, const Profile& profile) {
    return {.shape = group.shape,
            .gpu = profile.gpus.at(group.gpu).device,
            .calls = group.tally.calls,
            .totalNs = group.tally.timeNs(),
            .replay = group.replay};
}

std::vector<KernelRunPointer> runsOf(std::span<const Kernel> build, const Profile& profile) {
    struct Launches {
        CallTally tally;
        const LaunchGroup* shown = nullptr;
    };
    const BuildIndex index(build);
    std::map<std::size_t, Launches> launchesByPlace;
    for (const ProfiledKernel& kernel : profile.kernels) {
        for (const LaunchGroup& group : kernel.launches) {
            for (const std::size_t place : index.find(kernel.name, group.shape, capabilityOf(group, profile), true)) {
                Launches& launches = launchesByPlace[place];
                launches.tally += group.tally;
                if (launches.shown == nullptr || rankToShow(group) > rankToShow(*launches.shown)) {
                    launches.shown = &group;
                }
            }
        }
    }
    std::vector<KernelRunPointer> runs(build.size());
    for (const auto& [place, launches] : launchesByPlace) {
        LaunchGroup all = *launches.shown;
        all.tally = launches.tally;
        KernelRun run = runOf(all, profile);
        run.hasCode = true;
        correctByCode(build[place], run.shape);
        runs[place] = std::make_shared<const KernelRun>(std::move(run));
    }
    return runs;
}

std::optional<ComputeCapability> capabilityOf(const LaunchGroup& group, const Profile& profile) {
    const auto& device = profile.gpus.at(group.gpu).device;
    return device ? device->capability() : std::nullopt;
}

} // namespace warpfit
