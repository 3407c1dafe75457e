#include "warpfit/kernel/kernel_fit.hpp"

#include "warpfit/device/catalog.hpp"
#include "warpfit/kernel/refusal.hpp"
#include "warpfit/occupancy/budget.hpp"
#include "warpfit/occupancy/fitting_architectures.hpp"
#include "warpfit/occupancy/notes.hpp"
#include "warpfit/occupancy/waves.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace warpfit {
namespace {

constexpr int cliffRegisters = 4;
constexpr int cliffSharedBytes = 1024;

ThreadsSource threadsSourceOf(const Kernel& kernel, const LaunchChoice& choice) {
    if (std::ranges::count(choice.overrides, Input::Threads) > 0) {
        return ThreadsSource::User;
    }
    if (kernel.threads) {
        return ThreadsSource::Recorded;
    }
    return kernel.requiredThreads || kernel.launchBoundThreads ? ThreadsSource::LaunchBound : ThreadsSource::User;
}

std::optional<int> tensorColumnsOf(const Kernel& kernel, const LaunchChoice& choice) {
    if (kernel.tensorColumns == 0) {
        return std::nullopt;
    }
    if (std::ranges::count(choice.overrides, Input::TensorColumns) > 0) {
        return choice.launch.tensorColumns;
    }
    if (kernel.tensorColumns || !kernel.usesTensorMemory) {
        return kernel.tensorColumns;
    }
    return choice.launch.tensorColumns.value_or(Launch::unknownColumns);
}

/// Two limits follow the kernel to any device: what its target compiles, and the threads that its registers allow.
void applyRefusal(const Refusal& refusal, Launch& launch) {
    if (refusal.resource == Refusal::Resource::StaticShared) {
        launch.staticSharedLimitBytes = refusal.limit;
    } else if (refusal.resource == Refusal::Resource::Threads) {
        launch.launchBoundThreads =
            std::clamp<int>(refusal.limit, 1, static_cast<int>(infoOf(Input::LaunchBound).maximum));
    }
}

/// Triton's limit on threads comes from the kernel's registers, and so says how many it has at least.
std::optional<int> fewestRegistersImplied(const Kernel& kernel) {
    if (kernel.hasRegisterCount || !kernel.refusal || kernel.refusal->resource != Refusal::Resource::Threads) {
        return std::nullopt;
    }
    // All that Triton compiles for have the same register file.
    const auto limits = limitsOf(catalogDevice("sm_80"));
    const Launch larger{.threads = std::int64_t{kernel.refusal->limit} + 1};
    const auto most = limits ? budgetFor(*limits, larger, 1).registers : std::nullopt;
    return most && limits && *most < limits->maxRegistersPerThread ? std::optional(*most + 1) : std::nullopt;
}

const Device* deviceToJudgeOn(const Kernel& kernel, const Device* device) {
    return device == nullptr && kernel.target ? findInCatalog(kernel.target->toString()) : device;
}

} // namespace

std::optional<int> launchBoundBehind(int maxThreadsPerBlock, const Kernel& kernel) {
    const Device* architecture = kernel.target ? findInCatalog(kernel.target->toString()) : nullptr;
    const auto limits = architecture != nullptr ? limitsOf(*architecture) : std::nullopt;
    const Launch larger{.threads = maxThreadsPerBlock + 1, .registers = kernel.registers};
    return limits && evaluate(*limits, larger).blocksPerSm > 0 ? std::optional(maxThreadsPerBlock) : std::nullopt;
}

bool isJustPastCliff(const GpuLimits& limits, Launch launch) {
    const int blocksNow = evaluate(limits, launch).blocksPerSm;
    launch.registers = std::max(1, launch.registers - cliffRegisters);
    launch.setFixedSharedBytes(std::max(0, launch.fixedSharedBytes() - cliffSharedBytes));
    return evaluate(limits, launch).blocksPerSm > blocksNow;
}

std::string_view threadsSourceKey(ThreadsSource source) {
    if (source == ThreadsSource::User) {
        return "user";
    }
    return source == ThreadsSource::Recorded ? "recorded" : "launch_bound";
}

Launch launchOf(const Kernel& kernel, const LaunchChoice& choice) {
    Launch launch = choice.launch;
    if (kernel.hasRegisterCount) {
        launch.registers = kernel.registers;
    } else if (const auto fewest = fewestRegistersImplied(kernel)) {
        launch.registers = *fewest;
    }
    launch.staticSharedBytes = kernel.staticSharedBytes;
    launch.dynamicSharedBytes = kernel.dynamicSharedBytes.value_or(launch.dynamicSharedBytes);
    launch.barriers = kernel.barriers.value_or(launch.barriers);
    if (kernel.cluster) {
        launch.cluster = kernel.cluster;
    }
    if (kernel.grid) {
        launch.grid = kernel.grid;
    }
    launch.launchBoundThreads = kernel.launchBoundThreads;
    if (kernel.requiredThreads) {
        launch.threads = *kernel.requiredThreads;
        launch.requiredThreads = static_cast<int>(kernel.requiredThreads->count());
        launch.launchBoundThreads.reset();
    } else if (kernel.launchBoundThreads) {
        launch.threads = *kernel.launchBoundThreads;
    }
    launch.threads = kernel.threads.value_or(launch.threads);
    for (const Input input : choice.overrides) {
        setInput(launch, input, inputValue(choice.launch, input));
    }
    launch.tensorColumns = tensorColumnsOf(kernel, choice);
    if (kernel.refusal) {
        applyRefusal(*kernel.refusal, launch);
    }
    return launch;
}

std::vector<KernelFit> fitKernels(std::span<const Kernel> kernels, const Device* device, const LaunchChoice& choice) {
    std::map<std::optional<Target>, std::optional<GpuLimits>> limitsByTarget;
    const auto limitsFor = [&](const Kernel& kernel) -> const std::optional<GpuLimits>& {
        const auto [entry, isNew] = limitsByTarget.try_emplace(kernel.target);
        if (isNew) {
            const Device* own = deviceToJudgeOn(kernel, device);
            entry->second = own != nullptr ? limitsOf(*own) : std::nullopt;
        }
        return entry->second;
    };
    std::vector<KernelFit> fits;
    fits.reserve(kernels.size());
    for (const Kernel& kernel : kernels) {
        const Launch launch = launchOf(kernel, choice);
        KernelFit& fit =
            fits.emplace_back(KernelFit{static_cast<int>(launch.threads.count()), threadsSourceOf(kernel, choice)});
        if (const auto& limits = limitsFor(kernel)) {
            fit.occupancy = evaluate(*limits, launch);
            fit.isJustPastCliff = isJustPastCliff(*limits, launch);
            if (const auto reach = launch.grid ? reachOf(*limits, launch) : std::nullopt) {
                fit.reachableOccupancy = reach->occupancy;
            }
        } else {
            fit.wasRefused = kernel.refusal && (device == nullptr || launch.staticSharedLimitBytes);
        }
    }
    return fits;
}

std::vector<std::string> whyItCannotLaunch(const Kernel& kernel, const Device* device, const LaunchChoice& choice) {
    std::vector<std::string> sentences;
    const Device* own = deviceToJudgeOn(kernel, device);
    if (const auto limits = own != nullptr ? limitsOf(*own) : std::nullopt) {
        const Launch launch = launchOf(kernel, choice);
        for (Note& note : notesFor(*limits, launch)) {
            if (note.preventsLaunch) {
                sentences.push_back(std::move(note.message));
            }
        }
        // remarksOn() says the rest for a refusal.
        if (!kernel.refusal && evaluate(*limits, launch).blocksPerSm == 0) {
            if (kernel.isTriton && launch.sharedBytes() > limits->maxSharedPerBlockBytes) {
                sentences.emplace_back("Fewer num_stages or smaller BLOCK sizes lower that.");
            }
            sentences.push_back(whereItWouldFit(launch));
        }
    }
    return sentences;
}

std::vector<std::string> remarksOn(const Kernel& kernel) {
    std::vector<std::string> remarks;
    if (kernel.refusal) {
        remarks.push_back(explainRefusal(kernel));
    }
    if (const auto fewest = fewestRegistersImplied(kernel)) {
        remarks.push_back(fmt::format(
            "That limit means at least {} registers, and occupancy is for so many unless you give others.", *fewest));
    } else if (!kernel.hasRegisterCount) {
        remarks.emplace_back("The error gives no register count, so any occupancy is for the registers that you give.");
    }
    if (kernel.usesTensorMemory && !kernel.tensorColumns) {
        remarks.emplace_back("A binary does not give its tensor columns, so occupancy can be a range unless you do.");
    }
    if (kernel.usesTensorMemory) {
        remarks.emplace_back(tensorMemoryCaveat);
    }
    if (kernel.calleeSpillStoreBytes > 0) {
        remarks.emplace_back("Functions that it calls spill, and Spills includes their bytes.");
    }
    if (kernel.sharedIsRounded) {
        remarks.emplace_back("Shared memory was rounded by the profiler; --print-units base gives exact bytes.");
    }
    if (kernel.barriersAreInferred) {
        remarks.emplace_back("Barriers are the fewest that give the profiler's limit; --page raw has the count.");
    }
    if (kernel.grid && !kernel.stackBytes && kernel.registers == fewestRegistersInProfiles) {
        remarks.emplace_back("The profiler reports at least 16 registers; fewer may be in use.");
    }
    return remarks;
}

} // namespace warpfit
