#include "warpfit/build/kernel_code.hpp"

#include "warpfit/build/rebuild.hpp"
#include "warpfit/build/variants.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <functional>
#include <map>

namespace warpfit {
namespace {

/// Null if several could be meant, and they differ.
const Kernel* counterpartAmong(std::vector<const Kernel*> choices, const Kernel& kernel) {
    const auto isBeside = [&kernel](const Kernel* each) { return each->file == kernel.file; };
    if (std::ranges::any_of(choices, isBeside)) {
        std::erase_if(choices, std::not_fn(isBeside));
    }
    const auto figures = [](const Kernel* each) {
        return std::tuple(each->registers, each->staticSharedBytes, each->tritonSharedBytes);
    };
    const bool agree = std::ranges::adjacent_find(choices, std::not_equal_to(), figures) == choices.end();
    return !choices.empty() && agree ? choices.front() : nullptr;
}

} // namespace

KernelCode::KernelCode(const Kernel& kernel, std::span<const Kernel> build) : m_byTarget{kernel} {
    std::map<std::optional<Target>, std::vector<const Kernel*>> namesakes;
    const auto options = tritonOptionsOf(kernel);
    for (const Kernel& each : build) {
        if (each.symbol == kernel.symbol && each.target && tritonOptionsOf(each) == options) {
            namesakes[each.target].push_back(&each);
        }
    }
    // Triton does not record tile sizes. Where variants differ in those, only their shared memory tells them apart.
    const auto hasOtherTiles = [&kernel](const Kernel* each) {
        return each->tritonSharedBytes != kernel.tritonSharedBytes;
    };
    const bool goesBySharedMemory = std::ranges::any_of(namesakes[kernel.target], hasOtherTiles);
    namesakes.erase(kernel.target);
    for (auto& [target, choices] : namesakes) {
        if (goesBySharedMemory) {
            std::erase_if(choices, hasOtherTiles);
        }
        if (const Kernel* counterpart = counterpartAmong(choices, kernel)) {
            m_byTarget.push_back(*counterpart);
        }
    }
}

const Kernel* KernelCode::pickedFor(std::optional<ComputeCapability> device) const {
    if (!device || !original().target) {
        return &original();
    }
    const Kernel* picked = nullptr;
    for (const Kernel& each : m_byTarget) {
        if (each.target && each.target->runsOn(*device) && (picked == nullptr || each.target > picked->target)) {
            picked = &each;
        }
    }
    return picked;
}

std::string KernelCode::targetsText() const {
    std::vector<Target> targets;
    for (const Kernel& each : m_byTarget) {
        if (each.target) {
            targets.push_back(*each.target);
        }
    }
    std::ranges::sort(targets);
    std::vector<std::string> names(targets.size());
    std::ranges::transform(targets, names.begin(), &Target::toString);
    return listInWords(names);
}

std::vector<VariantCode> variantCodeOf(const Kernel& kernel, std::span<const Kernel> build) {
    std::vector<Kernel> namesakes;
    std::ranges::copy_if(build, std::back_inserter(namesakes),
                         [&kernel](const Kernel& each) { return each.isTriton && each.name == kernel.name; });
    const Variants variants(namesakes);
    // A cache can have thousands of one name, and they are nearly always for one GPU.
    const bool hasOtherTargets = std::ranges::count(namesakes, kernel.target, &Kernel::target) < std::ssize(namesakes);
    const auto others = hasOtherTargets ? std::span<const Kernel>(namesakes) : std::span<const Kernel>();
    std::vector<VariantCode> found;
    for (std::size_t i = 0; i < namesakes.size(); ++i) {
        if (namesakes[i].target == kernel.target && variants.groupOf(i) != nullptr) {
            found.push_back({variants.text(i), KernelCode(namesakes[i], others)});
        }
    }
    return found;
}

Launch launchWithCode(Launch launch, const Launch& compiled, const Kernel& from, const Kernel& to,
                      const KernelRun* run) {
    const Launch other = compiledAfterRebuild(from, to, compiled, run);
    for (const Input input : differingInputs(compiled, other)) {
        if (inputValue(launch, input) == inputValue(compiled, input)) {
            setInput(launch, input, inputValue(other, input));
        }
    }
    launch.staticSharedLimitBytes = other.staticSharedLimitBytes;
    return launch;
}

} // namespace warpfit
