#include "warpfit/kernel/refusal.hpp"

#include "warpfit/kernel/kernel_fit.hpp"
#include "warpfit/kernel/triton_terms.hpp"
#include "warpfit/occupancy/fitting_architectures.hpp"
#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace warpfit {
namespace {

std::pair<std::int64_t, std::string_view> refusedNeed(const Kernel& kernel, Refusal::Resource resource) {
    const Launch launch = launchOf(kernel);
    switch (resource) {
    case Refusal::Resource::StaticShared: return {launch.staticSharedBytes, "bytes of static shared memory"};
    case Refusal::Resource::DynamicShared: return {launch.sharedBytes(), "bytes of shared memory"};
    case Refusal::Resource::Threads: return {launch.threads.count(), "threads"};
    case Refusal::Resource::TensorColumns: return {kernel.tensorColumns.value_or(0), "columns of tensor memory"};
    }
    return {};
}

} // namespace

std::string refusalExcess(const Kernel& kernel, const Refusal& refusal) {
    const auto [needed, unit] = refusedNeed(kernel, refusal.resource);
    return fmt::format("{} {}, {} over the limit of {}", formatCount(needed), unit, formatCount(needed - refusal.limit),
                       formatCount(refusal.limit));
}

std::string refusalRemedy(const Kernel& kernel, const Refusal& refusal) {
    const Launch launch = launchOf(kernel);
    switch (refusal.resource) {
    case Refusal::Resource::StaticShared:
        return "Shrink its arrays, or make them extern __shared__ and opt in to that much dynamic shared memory. " +
               whereItWouldFit(launch);
    case Refusal::Resource::DynamicShared: {
        const auto stages = stagesWithin(refusal.limit, kernel);
        return fmt::format("Fewer num_stages{} or smaller BLOCK sizes need less. {}",
                           stages ? fmt::format(" (about {})", *stages) : "", whereItWouldFit(launch));
    }
    case Refusal::Resource::Threads:
        return fmt::format("Use num_warps={} or fewer. No architecture has more threads or registers for a block.",
                           std::bit_floor(static_cast<unsigned>(std::max(1, refusal.limit / threadsPerWarp))));
    case Refusal::Resource::TensorColumns:
        return "Smaller BLOCK sizes or fewer num_stages need less. " + whereItWouldFit(launch);
    }
    return {};
}

std::string explainRefusal(const Kernel& kernel) {
    return kernel.refusal ? fmt::format("It needs {} that it was refused for. {}",
                                        refusalExcess(kernel, *kernel.refusal), refusalRemedy(kernel, *kernel.refusal))
                          : "";
}

std::vector<ComputeCapability> architecturesWithLimit(const Refusal& refusal) {
    return architecturesWhere([&refusal](const GpuLimits& limits) {
        switch (refusal.resource) {
        case Refusal::Resource::DynamicShared: return refusal.limit == limits.maxSharedPerBlockBytes;
        case Refusal::Resource::TensorColumns: return refusal.limit == limits.tensorColumnsPerSm;
        // These limits come from the kernel's target and registers.
        case Refusal::Resource::StaticShared:
        case Refusal::Resource::Threads: break;
        }
        return false;
    });
}

} // namespace warpfit
