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
#include <set>

namespace warpfit {
namespace {

constexpr int cliffRegisters = 4;
constexpr int cliffSharedBytes = 1024;

ThreadsSource threadsSourceOf(const Kernel& kernel, const LaunchChoice& choice, const KernelRun* run) {
    if (std::ranges::count(choice.overrides, Input::Threads) > 0) {
        return ThreadsSource::User;
    }
    if (kernel.tritonThreads || (run != nullptr && run->shape.threads)) {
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

void applyShape(const LaunchShape& shape, Launch& launch) {
    launch.threads = shape.threads.value_or(launch.threads);
    if (shape.grid) {
        launch.grid = shape.grid;
    }
    if (shape.cluster) {
        launch.cluster = shape.cluster;
    }
    if (shape.carveoutPercent) {
        launch.carveoutPercent = shape.carveoutPercent;
    }
    if (shape.multiprocessors) {
        launch.multiprocessors = shape.multiprocessors;
    }
}

/// A device with its limits, which take long to work out.
struct JudgingDevice {
    explicit JudgingDevice(const Device* chosen) {
        if (chosen != nullptr) {
            device = *chosen;
            limits = limitsOf(*chosen);
        }
    }

    std::optional<Device> device;
    std::optional<GpuLimits> limits;
};

/// The first of the GPUs that would load code for `target`, of all the `targets` that there is code for.
const Device* gpuThatLoads(const Target& target, const std::set<std::optional<Target>>& targets,
                           std::span<const Device> gpus) {
    const auto loads = [&](const Device& gpu) {
        const ComputeCapability capability = gpu.capability().value_or(ComputeCapability{});
        const auto isNearer = [&](const std::optional<Target>& other) {
            return other && other->runsOn(capability) && other->capability > target.capability;
        };
        return target.runsOn(capability) && std::ranges::none_of(targets, isNearer);
    };
    const auto found = std::ranges::find_if(gpus, loads);
    return found != gpus.end() ? &*found : nullptr;
}

std::map<std::optional<Target>, JudgingDevice> devicesByTarget(std::span<const Kernel> kernels, const Device* named,
                                                               std::span<const Device> profiledGpus) {
    std::set<std::optional<Target>> targets;
    std::ranges::transform(kernels, std::inserter(targets, targets.end()), &Kernel::target);
    std::map<std::optional<Target>, JudgingDevice> devices;
    for (const std::optional<Target>& target : targets) {
        const Device* device = named;
        if (device == nullptr && target) {
            const Device* gpu = gpuThatLoads(*target, targets, profiledGpus);
            device = gpu != nullptr ? gpu : findInCatalog(target->toString());
        }
        devices.emplace(target, device);
    }
    return devices;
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

Launch launchOf(const Kernel& kernel, const LaunchChoice& choice, const KernelRun* run) {
    Launch launch = choice.launch;
    if (kernel.hasRegisterCount) {
        launch.registers = kernel.registers;
    } else if (const auto fewest = fewestRegistersImplied(kernel)) {
        launch.registers = *fewest;
    }
    launch.staticSharedBytes = kernel.staticSharedBytes;
    launch.dynamicSharedBytes = dynamicSharedBytesOf(kernel, run).value_or(launch.dynamicSharedBytes);
    launch.barriers = kernel.barriers.value_or(launch.barriers);
    launch.launchBoundThreads = kernel.launchBoundThreads;
    if (kernel.requiredThreads) {
        launch.threads = *kernel.requiredThreads;
        launch.requiredThreads = static_cast<int>(kernel.requiredThreads->count());
        launch.launchBoundThreads.reset();
    } else if (kernel.launchBoundThreads) {
        launch.threads = *kernel.launchBoundThreads;
    }
    if (run != nullptr) {
        applyShape(run->shape, launch);
    }
    launch.threads = kernel.tritonThreads.value_or(launch.threads);
    if (kernel.cluster) {
        launch.cluster = kernel.cluster;
    }
    for (const Input input : choice.overrides) {
        setInput(launch, input, inputValue(choice.launch, input));
    }
    launch.tensorColumns = tensorColumnsOf(kernel, choice);
    if (kernel.refusal) {
        applyRefusal(*kernel.refusal, launch);
    }
    return launch;
}

Launch launchOnOneSm(const Kernel& kernel, const LaunchChoice& choice, const KernelRun* run) {
    Launch launch = launchOf(kernel, choice, run);
    launch.grid = choice.launch.grid;
    return launch;
}

std::optional<int> dynamicSharedBytesOf(const Kernel& kernel, const KernelRun* run) {
    return kernel.tritonSharedBytes || run == nullptr ? kernel.tritonSharedBytes : run->shape.dynamicSharedBytes;
}

bool isBlockSizeAssumed(const KernelFit& fit, const LaunchChoice& choice) {
    return fit.threadsSource == ThreadsSource::User && !choice.vouchesForThreads &&
           std::ranges::count(choice.overrides, Input::Threads) == 0;
}

std::vector<double> BlockSizeTrials::occupanciesOf(const Kernel& kernel, const KernelFit& fit,
                                                   const LaunchChoice& choice) {
    if (m_device != fit.device) {
        m_device = fit.device;
        m_limits = m_device ? limitsOf(*m_device) : std::nullopt;
    }
    std::vector<double> occupancies;
    Launch launch = launchOf(kernel, choice, fit.run.get());
    for (int threads = threadsPerWarp; m_limits && threads <= m_limits->maxThreadsPerBlock; threads += threadsPerWarp) {
        launch.threads = threads;
        occupancies.push_back(evaluate(*m_limits, launch).highestFraction());
    }
    return occupancies;
}

std::vector<KernelFit> fitKernels(std::span<const Kernel> kernels, const Device* device, const LaunchChoice& choice,
                                  const ProfiledRuns& runs) {
    const auto byTarget = devicesByTarget(kernels, device, runs.gpus);
    JudgingDevice lastGpu(nullptr);
    const auto judgingDevice = [&](const Kernel& kernel, const KernelRun* run) -> const JudgingDevice& {
        if (device != nullptr || run == nullptr || !run->gpu || !run->gpu->capability()) {
            return byTarget.at(kernel.target);
        }
        if (lastGpu.device != run->gpu) {
            lastGpu = JudgingDevice(&*run->gpu);
        }
        return lastGpu;
    };
    std::vector<KernelFit> fits;
    fits.reserve(kernels.size());
    for (const Kernel& kernel : kernels) {
        const KernelRunPointer run = runs.byKernel.empty() ? nullptr : runs.byKernel.at(fits.size());
        const Launch launch = launchOf(kernel, choice, run.get());
        const JudgingDevice& judging = judgingDevice(kernel, run.get());
        KernelFit& fit = fits.emplace_back(KernelFit{.threads = static_cast<int>(launch.threads.count()),
                                                     .threadsSource = threadsSourceOf(kernel, choice, run.get()),
                                                     .device = judging.device,
                                                     .run = run});
        if (const auto& limits = judging.limits) {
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

std::vector<std::string> whyItCannotLaunch(const Kernel& kernel, const KernelFit& fit, const LaunchChoice& choice) {
    std::vector<std::string> sentences;
    if (const auto limits = fit.device ? limitsOf(*fit.device) : std::nullopt) {
        const Launch launch = launchOf(kernel, choice, fit.run.get());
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

std::vector<std::string> remarksOn(const Kernel& kernel, const KernelRun* run) {
    std::vector<std::string> remarks;
    if (kernel.refusal) {
        remarks.push_back(explainRefusal(kernel));
    }
    if (const auto fewest = fewestRegistersImplied(kernel)) {
        remarks.push_back(fmt::format(
            "That limit means at least {} registers, which is what occupancy assumes until you set them.", *fewest));
    } else if (!kernel.hasRegisterCount) {
        remarks.emplace_back("The error gives no register count, so any occupancy is for the registers that you give.");
    }
    if (kernel.usesTensorMemory && !kernel.tensorColumns) {
        remarks.emplace_back(
            "A binary does not record its tensor columns, so occupancy can be a range until you set them.");
    }
    if (kernel.usesTensorMemory) {
        remarks.emplace_back(tensorMemoryCaveat);
    }
    if (kernel.calleeSpillStoreBytes > 0) {
        remarks.emplace_back("Functions that it calls spill, and Spills includes their bytes.");
    }
    if (run == nullptr) {
        return remarks;
    }
    if (run->shape.sharedToleranceBytes > 0) {
        remarks.emplace_back("Shared memory was rounded by the profiler; ncu --print-units base gives exact bytes.");
    }
    if (run->shape.barriersAreInferred) {
        remarks.emplace_back("Barriers are the fewest that give the profiler's limit; ncu --page raw has the count.");
    }
    if (!run->hasCode && kernel.registers == fewestRegistersInProfiles) {
        remarks.emplace_back("The profiler reports at least 16 registers; fewer may be in use.");
    }
    return remarks;
}

} // namespace warpfit
