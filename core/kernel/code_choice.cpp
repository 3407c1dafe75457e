#include "warpfit/kernel/code_choice.hpp"

#include <algorithm>
#include <unordered_map>

namespace warpfit {

std::map<std::string, std::int64_t> chooseCodeFor(ComputeCapability device, std::vector<Kernel>& kernels) {
    const auto runs = [device](const Kernel& kernel) { return kernel.target && kernel.target->runsOn(device); };
    std::map<std::string, std::int64_t> withoutCode;
    if (kernels.empty() || (runs(kernels.front()) && std::ranges::count(kernels, kernels.front().target,
                                                                        &Kernel::target) == std::ssize(kernels))) {
        return withoutCode;
    }
    std::unordered_map<std::string_view, std::optional<Target>> picked;
    for (const Kernel& kernel : kernels) {
        if (runs(kernel)) {
            picked[kernel.symbol] = std::max(picked[kernel.symbol], kernel.target);
        }
    }
    // Decided first, since moving the kernels takes the symbols from under the map.
    std::vector<bool> isDropped;
    for (const Kernel& kernel : kernels) {
        const auto found = picked.find(kernel.symbol);
        isDropped.push_back(kernel.target && (found == picked.end() || kernel.target != found->second));
        if (kernel.target && found == picked.end()) {
            ++withoutCode[kernel.file];
        }
    }
    std::erase_if(kernels,
                  [&](const Kernel& kernel) { return static_cast<bool>(isDropped[&kernel - kernels.data()]); });
    return withoutCode;
}

} // namespace warpfit
