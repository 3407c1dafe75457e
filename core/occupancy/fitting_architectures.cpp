#include "warpfit/occupancy/fitting_architectures.hpp"

#include "warpfit/device/catalog.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace warpfit {
namespace {

constexpr std::array wellKnownGpuNames{"T4", "A100", "RTX 3090", "RTX 4090", "H100", "B200", "RTX 5090"};

const std::vector<GpuLimits>& limitsOfEachArchitecture() {
    static const std::vector<GpuLimits> all = [] {
        std::vector<GpuLimits> modelled;
        for (const Device& device : catalogArchitectures()) {
            if (auto limits = limitsOf(device)) {
                modelled.push_back(std::move(*limits));
            }
        }
        return modelled;
    }();
    return all;
}

} // namespace

std::vector<ComputeCapability> architecturesWhere(const std::function<bool(const GpuLimits&)>& test) {
    std::vector<ComputeCapability> passing;
    for (const GpuLimits& limits : limitsOfEachArchitecture()) {
        if (test(limits)) {
            passing.push_back(limits.capability);
        }
    }
    return passing;
}

std::vector<ComputeCapability> architecturesThatFit(Launch launch) {
    launch.multiprocessors = launch.staticSharedLimitBytes = std::nullopt;
    return architecturesWhere([&launch](const GpuLimits& limits) { return evaluate(limits, launch).blocksPerSm > 0; });
}

std::string architecturesText(const std::vector<ComputeCapability>& chosen) {
    const auto isChosen = [&chosen](const GpuLimits& limits) {
        return std::ranges::count(chosen, limits.capability) > 0;
    };
    const std::vector<GpuLimits>& all = limitsOfEachArchitecture();
    std::vector<std::string> runs;
    for (auto first = std::ranges::find_if(all, isChosen); first != all.end();) {
        auto end = std::find_if_not(first, all.end(), isChosen);
        runs.push_back(first->capability.toString());
        if (end - first > 2) {
            runs.back() += " to " + std::prev(end)->capability.toString();
        } else {
            end = std::next(first);
        }
        first = std::find_if(end, all.end(), isChosen);
    }
    return listInWords(runs);
}

std::string whereItWouldFit(const Launch& launch) {
    const std::vector<ComputeCapability> fitting = architecturesThatFit(launch);
    if (fitting.empty()) {
        return "It would fit on no architecture that Warpfit knows.";
    }
    std::vector<std::string> gpus;
    for (const char* name : wellKnownGpuNames) {
        const Device* gpu = findInCatalog(name);
        if (gpu != nullptr && std::ranges::count(fitting, gpu->capability()) > 0) {
            gpus.emplace_back(name);
        }
    }
    const bool needsExactTarget = architecturesWhere([&launch](const GpuLimits& limits) {
                                      return launch.staticSharedBytes <= limits.sharedWithoutOptInBytes;
                                  }).empty();
    return fmt::format("{} would fit on capability {}{}.",
                       needsExactTarget ? "Compiled for an exact target such as sm_90a, it" : "It",
                       architecturesText(fitting), gpus.empty() ? "" : ", such as the " + listInWords(gpus));
}

} // namespace warpfit
