#include "warpfit/build/rebuild.hpp"

#include "warpfit/build/variants.hpp"
#include "warpfit/kernel/kernel_origin.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace warpfit {
namespace {

constexpr std::array inputsOfTheCompiler{Input::Registers, Input::StaticShared, Input::Barriers, Input::LaunchBound,
                                         Input::RequiredThreads};

using KernelChoices = std::vector<const Kernel*>;

/// Keeps those that hold, unless none does.
template <typename Holds>
void preferKernels(KernelChoices& choices, const Holds& holds) {
    if (std::ranges::any_of(choices, holds)) {
        std::erase_if(choices, std::not_fn(holds));
    }
}

std::string_view withoutParameters(std::string_view name) {
    const std::size_t stemEnd = name.find(kernelStem(name)) + kernelStem(name).size();
    return name.substr(0, name.substr(stemEnd).starts_with('<') ? name.rfind(">(") : stemEnd);
}

/// Sorted, and cheap to compare.
std::vector<std::size_t> kernelIdentities(std::span<const Kernel> kernels) {
    std::vector<std::size_t> hashes(kernels.size());
    std::ranges::transform(kernels, hashes.begin(), [hash = std::hash<std::string>()](const Kernel& kernel) {
        return (hash(kernel.name) * 31) + hash(kernel.file);
    });
    std::ranges::sort(hashes);
    return hashes;
}

} // namespace

Successor successorOf(const Kernel& kernel, std::span<const Kernel* const> before,
                      std::span<const Kernel* const> after) {
    std::set<std::pair<std::string_view, std::string_view>> known;
    for (const Kernel* each : before) {
        known.emplace(each->name, each->file);
    }
    KernelChoices same;
    KernelChoices added;
    for (const Kernel* each : after) {
        if (each->name == kernel.name && each->file == kernel.file) {
            same.push_back(each);
        } else if (!known.contains({each->name, each->file})) {
            added.push_back(each);
        }
    }
    const std::size_t newCount = added.size();
    std::erase_if(added, [&kernel](const Kernel* each) { return tritonOptionsOf(*each) != tritonOptionsOf(kernel); });
    KernelChoices& choices = same.empty() ? added : same;
    preferKernels(choices, [&kernel](const Kernel* each) { return each->target == kernel.target; });
    preferKernels(choices, [&kernel](const Kernel* each) { return each->file == kernel.file; });
    preferKernels(choices, [&kernel](const Kernel* each) {
        return withoutParameters(each->name) == withoutParameters(kernel.name);
    });
    preferKernels(choices, [&kernel](const Kernel* each) { return each->symbol == kernel.symbol; });
    preferKernels(choices,
                  [&kernel](const Kernel* each) { return each->tritonSharedBytes == kernel.tritonSharedBytes; });
    preferKernels(choices, [&kernel](const Kernel* each) { return *each == kernel; });
    if (!same.empty()) {
        std::erase_if(added, [&kernel](const Kernel* each) {
            return !kernel.isTriton || each->target != kernel.target ||
                   each->tritonSharedBytes != kernel.tritonSharedBytes;
        });
        return {same.front(), newCount, added.size() == 1 ? added.front() : nullptr};
    }
    return added.size() == 1 ? Successor{added.front(), newCount - 1} : Successor{nullptr, newCount};
}

bool isStageOfOneBuild(std::span<const Kernel> first, std::span<const Kernel> middle, std::span<const Kernel> last) {
    const auto firsts = kernelIdentities(first);
    const auto middles = kernelIdentities(middle);
    std::vector<std::size_t> missing;
    std::ranges::set_difference(firsts, middles, std::back_inserter(missing));
    if (missing.empty()) {
        return false;
    }
    const auto lasts = kernelIdentities(last);
    std::vector<std::size_t> arrived;
    std::ranges::set_difference(lasts, middles, std::back_inserter(arrived));
    const bool isStillClearing =
        arrived.empty() && lasts.size() < middles.size() && std::ranges::includes(firsts, middles);
    return isStillClearing || std::ranges::any_of(arrived, [&missing](std::size_t each) {
               return std::ranges::binary_search(missing, each);
           });
}

Launch compiledAfterRebuild(const Kernel& before, const Kernel& after, const Launch& compiled, const KernelRun* run) {
    LaunchChoice unsaid{compiled};
    unsaid.launch.requiredThreads.reset();
    if (before.cluster) {
        unsaid.launch.cluster.reset();
    }
    const Launch rebuilt = launchOf(after, unsaid, run);
    Launch launch = compiled;
    for (const Input input : differingInputs(launchOf(before, unsaid, run), rebuilt)) {
        setInput(launch, input, inputValue(rebuilt, input));
    }
    launch.staticSharedLimitBytes = rebuilt.staticSharedLimitBytes;
    return launch;
}

Launch carriedOver(Launch launch, const Launch& from, const Launch& to) {
    for (const Input input : differingInputs(launch, to)) {
        if (std::ranges::count(inputsOfTheCompiler, input) > 0 ||
            inputValue(launch, input) == inputValue(from, input)) {
            setInput(launch, input, inputValue(to, input));
        }
    }
    launch.staticSharedLimitBytes = to.staticSharedLimitBytes;
    return launch;
}

std::vector<Input> replacedWhatIfs(const Launch& before, const Launch& from, const Launch& to) {
    std::vector<Input> inputs = differingInputs(before, carriedOver(before, from, to));
    std::erase_if(inputs, [&](Input input) { return inputValue(before, input) == inputValue(from, input); });
    return inputs;
}

KernelChange changeOfRebuild(const Kernel& before, const Launch& from, const Kernel& after, const Launch& to,
                             const Device& device, const Launch& chosen) {
    const auto fitOf = [limits = limitsOf(device)](const Launch& launch) {
        return KernelFit{.threads = static_cast<int>(launch.threads.count()),
                         .occupancy = limits ? std::optional(evaluate(*limits, launch)) : std::nullopt};
    };
    const Launch now = carriedOver(chosen, to, to);
    const KernelFit oldFit = fitOf(carriedOver(now, to, from));
    const KernelFit newFit = fitOf(now);
    return changeBetween({{&before, 1}, {&oldFit, 1}}, 0, {{&after, 1}, {&newFit, 1}}, 0);
}

} // namespace warpfit
