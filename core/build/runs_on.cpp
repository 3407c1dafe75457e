#include "warpfit/build/runs_on.hpp"

#include "warpfit/device/architecture.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/kernel/kernel_origin.hpp"
#include "warpfit/occupancy/notes.hpp"
#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace warpfit {
namespace {

// nvcc's manual, under --compress-mode.
constexpr CudaVersion firstToUnpackZstd{12, 4};
// nvcc has -concat from then on. The driver of 13.0 finds no code in such a fatbin (measured).
constexpr CudaVersion firstToUnpackConcatenated{13, 4};
// Jetsons use the Toolkit and driver of Arm servers from then on, and so run a desktop GPU's machine code.
constexpr CudaVersion firstWithOneArmToolkit{13, 2};

void raiseDriverNeed(std::optional<DriverNeed>& need, CudaLevel cuda, std::string cause) {
    if (!need || cuda > need->cuda) {
        need = {cuda, std::move(cause)};
    }
}

std::optional<DriverNeed> driverNeedOf(const CodeImage& image) {
    std::optional<DriverNeed> need;
    if (image.version && image.isPtx) {
        raiseDriverNeed(need, releaseOfPtx(*image.version), "PTX " + image.version->toString());
    } else if (image.version) {
        raiseDriverNeed(need, {releaseThatLoads(*image.version)},
                        "machine code from CUDA " + image.version->toString());
    }
    if (image.isZstd) {
        raiseDriverNeed(need, {firstToUnpackZstd}, "code that is compressed with zstd");
    }
    if (image.isConcatenated) {
        raiseDriverNeed(need, {firstToUnpackConcatenated}, "a fatbin from nvcc -concat");
    }
    return need;
}

class GpuJudge {
public:
    GpuJudge(GpuOutcome& outcome, ComputeCapability capability, const LaunchChoice& choice)
        : m_outcome(outcome), m_capability(capability), m_limits(limitsOf(outcome.gpu.device)), m_choice(choice) {}

    void judge(const CodeSurvey& survey) {
        std::set<std::string_view> servingLibraries;
        for (const CodeGroup& group : survey.groups) {
            if (imageFor(m_capability, group.images) != nullptr && isInLibraryFile(group.file)) {
                servingLibraries.insert(libraryHolding(group.file));
            }
        }
        for (const CodeGroup& group : survey.groups) {
            const auto isPlain = [](const CodeImage& image) { return image.target.variant == Target::Variant::Plain; };
            if (std::ranges::none_of(group.images, isPlain) && imageFor(m_capability, group.images) == nullptr &&
                servingLibraries.contains(libraryHolding(group.file))) {
                m_outcome.groups.push_back({.isSpare = true});
            } else {
                m_outcome.groups.push_back(load(group));
                checkLaunches(group, m_outcome.groups.back().image, survey.hasKernels);
            }
        }
        checkDriverKnowsGpu();
        if (m_outcome.modulesWithoutCode == 0) {
            m_outcome.verdict = m_outcome.jitModules > 0 ? CodeVerdict::Jit : CodeVerdict::Native;
        } else {
            const bool hasSome = m_outcome.nativeModules + m_outcome.jitModules > 0;
            m_outcome.verdict = hasSome ? CodeVerdict::Partial : CodeVerdict::NoCode;
        }
    }

private:
    void checkDriverKnowsGpu() {
        const auto last = lastDriverFor(m_capability);
        const auto& driver = m_outcome.gpu.driver;
        const auto& need = m_outcome.driverNeed;
        // A driver that reported the GPU evidently knows it.
        if (last && (driver ? m_outcome.gpu.isDriverSupposed && driver->cuda.version > *last
                            : need && need->cuda.version > *last)) {
            m_outcome.droppedAfterBranch = driverBranchFor(*last);
        }
    }

    [[nodiscard]] bool isInJetsonDoubt(const CodeImage& image) const {
        const Architecture* row = findArchitecture(m_capability);
        const auto& driver = m_outcome.gpu.driver;
        const bool isPromised =
            row != nullptr && row->isJetson &&
            (driver ? std::optional(driver->cuda.version) : image.version) >= firstWithOneArmToolkit;
        return crossesJetson(image.target, m_capability) && !isPromised;
    }

    GroupLoading load(const CodeGroup& group) {
        const CodeImage* image = imageFor(m_capability, group.images);
        if (image == nullptr) {
            m_outcome.modulesWithoutCode += group.moduleCount;
            return {};
        }
        (image->isPtx ? m_outcome.jitModules : m_outcome.nativeModules) += group.moduleCount;
        const auto isSure = [this](const CodeImage& each) {
            return !each.isPtx && each.target.runsOn(m_capability) && !isInJetsonDoubt(each);
        };
        const GroupLoading loading{image, isTooNew(*image),
                                   !image->isPtx && std::ranges::none_of(group.images, isSure)};
        if (loading.isTooNew) {
            m_outcome.modulesTooNew += group.moduleCount;
        }
        if (loading.isInDoubt) {
            m_outcome.caveat = jetsonCaveat(image->target, m_capability);
        }
        return loading;
    }

    /// The driver does not fall back on older PTX of the same module (measured).
    bool isTooNew(const CodeImage& image) {
        const auto& driver = m_outcome.gpu.driver;
        std::optional<DriverNeed> need = driverNeedOf(image);
        if (const CudaVersion first = firstToolkitForGpu(); need) {
            // A driver that reported the GPU evidently knows it.
            const bool isKnown = driver && !m_outcome.gpu.isDriverSupposed;
            raiseDriverNeed(need, {isKnown ? std::min(first, driver->cuda.version) : first}, "the GPU itself");
        }
        m_outcome.isDriverInDoubt |= driver && !image.version;
        if (!need) {
            return false;
        }
        raiseDriverNeed(m_outcome.driverNeed, need->cuda, need->cause);
        if (!driver) {
            return false;
        }
        const bool seemsTooOld = driver->cuda.version < need->cuda.version;
        const bool isInDoubt = seemsTooOld ? driver->cuda.mayBeLater : need->cuda.mayBeLater;
        m_outcome.isDriverInDoubt |= isInDoubt;
        return seemsTooOld && !isInDoubt;
    }

    [[nodiscard]] CudaVersion firstToolkitForGpu() const {
        const Architecture* row = findArchitecture(m_capability);
        return toolkitsFor({row != nullptr ? row->formerCapability.value_or(m_capability) : m_capability}).first;
    }

    void checkLaunches(const CodeGroup& group, const CodeImage* image, bool hasKernels) {
        const bool isRead = hasKernels && m_limits && image != nullptr && !image->isPtx &&
                            std::ranges::count(group.readTargets, image->target) > 0;
        if (!isRead) {
            m_outcome.modulesNotLaunchChecked += group.moduleCount;
        }
        const bool isCompiledAnew = hasKernels && image == nullptr && group.source == CodeModule::Source::Triton;
        if (!m_limits || (!isRead && !isCompiledAnew)) {
            return;
        }
        const GpuLimits& limits = *m_limits;
        const Target target = image != nullptr ? image->target : nearestTarget(group);
        for (const Kernel& kernel : group.kernels) {
            if (kernel.target == target) {
                checkLaunch(limits, kernel, isCompiledAnew);
            }
        }
    }

    [[nodiscard]] Target nearestTarget(const CodeGroup& group) const {
        Target nearest = group.images.front().target;
        for (const CodeImage& image : group.images) {
            if (image.target.capability <= m_capability) {
                nearest = image.target;
            }
        }
        return nearest;
    }

    void checkLaunch(const GpuLimits& limits, const Kernel& kernel, bool isCompiledAnew) {
        // Of another GPU's Triton kernel, only what its configuration asks for carries over.
        const Launch launch = isCompiledAnew ? launchOf({.registers = 1,
                                                         .staticSharedBytes = kernel.staticSharedBytes,
                                                         .cluster = kernel.cluster,
                                                         .tritonThreads = kernel.tritonThreads,
                                                         .tritonSharedBytes = kernel.tritonSharedBytes},
                                                        m_choice)
                                             : launchOf(kernel, m_choice);
        if (!kernel.tritonThreads && !kernel.requiredThreads && !kernel.launchBoundThreads &&
            std::ranges::count(m_choice.overrides, Input::Threads) == 0) {
            m_outcome.assumedThreads = static_cast<int>(launch.threads.count());
        }
        if (evaluate(limits, launch).blocksPerSm > 0) {
            return;
        }
        BlockedKernel blocked{&kernel, static_cast<int>(launch.threads.count())};
        for (const Note& note : notesFor(limits, launch)) {
            if (note.preventsLaunch && blocked.code.empty()) {
                blocked.code = note.code;
                blocked.reason = note.message;
            }
        }
        if (isCompiledAnew && kernel.target) {
            blocked.reason +=
                fmt::format(" That is its need on {}; Triton may ask for less here.", kernel.target->toString());
        }
        m_outcome.blocked.push_back(std::move(blocked));
    }

    GpuOutcome& m_outcome;
    ComputeCapability m_capability;
    std::optional<GpuLimits> m_limits;
    const LaunchChoice& m_choice;
};

std::optional<BuildFlags> remedyFor(const RunsOn& runs) {
    std::vector<CodeImage> present;
    std::set<ComputeCapability> wanted;
    // A library keeps kernels for particular GPUs, so it lacks a GPU only if none of its machine code runs there.
    std::map<std::pair<std::string_view, ComputeCapability>, bool> libraryServes;
    for (std::size_t index = 0; index < runs.survey->groups.size(); ++index) {
        const CodeGroup& group = runs.survey->groups[index];
        if (group.source == CodeModule::Source::Triton) {
            continue;
        }
        present.insert(present.end(), group.images.begin(), group.images.end());
        const std::string_view library = libraryHolding(group.file);
        for (const GpuOutcome& outcome : runs.outcomes) {
            const GroupLoading& loading = outcome.groups[index];
            const bool isNative = loading.image != nullptr && !loading.image->isPtx && !loading.isInDoubt;
            const auto capability = outcome.gpu.device.capability();
            if (capability && !library.empty()) {
                libraryServes[{library, *capability}] |= isNative;
            } else if (capability && !isNative) {
                wanted.insert(*capability);
            }
        }
    }
    for (const auto& [libraryOnGpu, serves] : libraryServes) {
        if (!serves) {
            wanted.insert(libraryOnGpu.second);
        }
    }
    return wanted.empty() ? std::nullopt : std::optional(buildFlagsFor(present, wanted));
}

void checkOutcome(const GpuOutcome& outcome, const RunsOnChecks& checks, RunsOnGate& gate) {
    const auto add = [&outcome](std::vector<std::string>& list, std::string_view message) {
        list.push_back(fmt::format("{}: {}", outcome.label(), message));
    };
    if (!outcome.verdict) {
        add(gate.unchecked, "its compute capability is unknown");
        return;
    }
    if (checks.noCode && outcome.modulesWithoutCode > 0) {
        add(gate.failures, "no code in " + formatCount(outcome.modulesWithoutCode, "module"));
    }
    if (checks.noCode && outcome.modulesTooNew > 0) {
        add(gate.failures, "the driver is too old for " + formatCount(outcome.modulesTooNew, "module"));
    }
    if (outcome.droppedAfterBranch) {
        add(checks.noCode ? gate.failures : gate.unchecked,
            fmt::format("no driver after {} supports it", *outcome.droppedAfterBranch));
    }
    if (checks.jit && outcome.jitModules > 0) {
        add(gate.failures, "the driver must compile " + formatCount(outcome.jitModules, "module"));
    }
    if (checks.launch && !outcome.blocked.empty()) {
        add(gate.failures, formatCount(std::ssize(outcome.blocked), "kernel") + " cannot launch");
    }
    if (const auto count = outcome.modulesNotLaunchChecked; checks.launch && count > 0) {
        add(gate.unchecked, fmt::format("the launches of {} without final machine code", formatCount(count, "module")));
    }
    if (checks.launch && !checks.noCode && outcome.modulesTooNew > 0) {
        add(gate.unchecked, "the launches of code that the driver is too old for");
    }
    if (outcome.caveat) {
        add(gate.unchecked, *outcome.caveat);
    }
    if (outcome.isDriverInDoubt && (checks.noCode || checks.launch)) {
        add(gate.unchecked, "whether the driver is new enough");
    }
}

} // namespace

std::vector<Device> commonGpus() {
    std::vector<Device> devices;
    for (const char* name : {"T4", "A100", "RTX 3090", "RTX 4090", "H100", "B200", "RTX 5090"}) {
        devices.push_back(catalogDevice(name));
    }
    return devices;
}

void supposeDriver(std::span<AskedGpu> gpus, const std::optional<Driver>& driver) {
    if (!driver) {
        return;
    }
    for (AskedGpu& gpu : gpus) {
        gpu.driver = driver;
        gpu.isDriverSupposed = true;
    }
}

std::vector<AskedGpu> gpusOf(std::span<const Device> devices, std::span<const Host> hosts) {
    std::vector<AskedGpu> gpus;
    std::ranges::transform(devices, std::back_inserter(gpus), [](const Device& device) { return AskedGpu{device}; });
    auto next = gpus.begin();
    for (const Host& host : hosts) {
        // A GPU that is hidden from CUDA does not record the driver that the others do.
        std::optional<Driver> driver;
        for (const Device& device : host.devices) {
            if (!driver) {
                driver = Driver::of(device);
            }
        }
        for (const Device& device : host.devices) {
            next = std::ranges::find(next, gpus.end(), device, &AskedGpu::device);
            if (next != gpus.end()) {
                *next++ = {device, driver, host.label()};
            }
        }
    }
    return gpus;
}

std::string_view codeVerdictKey(CodeVerdict verdict) {
    constexpr std::array<std::string_view, 4> keys{"native", "jit", "partial", "no_code"};
    return keys.at(static_cast<std::size_t>(verdict));
}

std::string GpuOutcome::label() const {
    std::string name = shortName(gpu.device.name());
    if (members.size() > 1) {
        return fmt::format("{} × {}", formatCount(std::ssize(members)), name);
    }
    if (!gpu.host.empty()) {
        const auto ordinal = gpu.device.ordinal();
        name += fmt::format(" on {}{}", gpu.host, ordinal ? fmt::format("#{}", *ordinal) : "");
    }
    return name;
}

RunsOn judgeRunsOn(std::shared_ptr<const CodeSurvey> survey, std::vector<AskedGpu> gpus, const LaunchChoice& choice) {
    RunsOn runs{std::move(survey), std::move(gpus)};
    using Model =
        std::tuple<std::string, std::optional<ComputeCapability>, std::optional<std::int64_t>, std::optional<Driver>>;
    std::map<Model, std::size_t> places;
    for (const AskedGpu& gpu : runs.gpus) {
        const auto [place, isNew] = places.try_emplace(
            {gpu.device.name(), gpu.device.capability(), gpu.device.number("multiprocessors"), gpu.driver},
            runs.outcomes.size());
        if (isNew) {
            runs.outcomes.push_back({gpu});
        }
        runs.outcomes[place->second].members.push_back(runs.outcomeOfGpu.size());
        runs.outcomeOfGpu.push_back(place->second);
    }
    for (GpuOutcome& outcome : runs.outcomes) {
        if (const auto capability = outcome.gpu.device.capability()) {
            GpuJudge(outcome, *capability, choice).judge(*runs.survey);
        }
        outcome.groups.resize(runs.survey->groups.size());
    }
    runs.remedy = remedyFor(runs);
    return runs;
}

RunsOnGate applyChecks(const RunsOn& runs, const RunsOnChecks& checks) {
    RunsOnGate gate;
    if (!checks.noCode && !checks.jit && !checks.launch) {
        return gate;
    }
    gate.unchecked = runs.survey->errors;
    gate.unchecked.insert(gate.unchecked.end(), runs.survey->gaps.begin(), runs.survey->gaps.end());
    for (const std::string& file : runs.survey->filesWithoutCode) {
        gate.unchecked.push_back(file + ": it holds no GPU code");
    }
    for (const GpuOutcome& outcome : runs.outcomes) {
        checkOutcome(outcome, checks, gate);
    }
    return gate;
}

} // namespace warpfit
