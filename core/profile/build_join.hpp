#pragma once

#include "warpfit/kernel/kernel.hpp"
#include "warpfit/profile/profile.hpp"

#include <span>
#include <unordered_map>

namespace warpfit {

/// Finds the code of a profile's launches in a build, by name. The build must outlive it.
class BuildIndex {
public:
    explicit BuildIndex(std::span<const Kernel> build);

    [[nodiscard]] bool isEmpty() const { return m_placesByKey.empty(); }
    /// The places of the kernels with this name that `gpu` can run. If the launch `ranThere`, its figures must
    /// agree too, which tells overloads, Triton's variants and stale builds apart.
    [[nodiscard]] std::vector<std::size_t> find(std::string_view name, const LaunchShape& shape,
                                                std::optional<ComputeCapability> gpu, bool ranThere) const;

private:
    std::span<const Kernel> m_build;
    std::unordered_map<std::string, std::vector<std::size_t>> m_placesByKey;
};

/// The group's launches as a run.
KernelRun runOf(const LaunchGroup& group, const Profile& profile);

/// For each compiled kernel, the calls and time of its launches and the shape that was replayed, or else took
/// longest. Null if it did not run.
std::vector<KernelRunPointer> runsOf(std::span<const Kernel> build, const Profile& profile);

/// Of the GPU that the launches ran on.
std::optional<ComputeCapability> capabilityOf(const LaunchGroup& group, const Profile& profile);

} // namespace warpfit
