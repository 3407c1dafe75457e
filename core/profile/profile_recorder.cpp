#include "warpfit/profile/profile_recorder.hpp"

#include "warpfit/profile/timeline/step_analysis.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace warpfit {

ProfileRecorder::Gpu& ProfileRecorder::gpuNumbered(std::int64_t number) {
    const auto [gpu, isNew] = m_gpus.try_emplace(number);
    if (isNew) {
        gpu->second.place = static_cast<std::uint16_t>(m_gpus.size() - 1);
    }
    input_limits::check(m_gpus.size(), input_limits::devicesPerFile, "GPUs");
    return gpu->second;
}

void ProfileRecorder::countName(std::size_t bytes) {
    constexpr std::int64_t overheadBytes = 100;
    input_limits::check(bytes, input_limits::symbolBytes, "bytes in a name");
    m_nameBytes += static_cast<std::int64_t>(bytes) + overheadBytes;
    input_limits::check(m_nameBytes, input_limits::profileNameBytes, "bytes of names");
}

std::uint32_t ProfileRecorder::kernelNamed(const std::string& name) {
    const auto [place, isNew] = m_kernelsByName.try_emplace(name, m_profile.kernels.size());
    if (isNew) {
        countName(name.size());
        m_profile.kernels.push_back({name.empty() ? "unnamed kernel" : demangled(name)});
    }
    return static_cast<std::uint32_t>(place->second);
}

LaunchGroup* ProfileRecorder::groupOf(const ShapeKey& key, const RecordedLaunch& launch) {
    std::vector<LaunchGroup>& groups = m_profile.kernels[key.kernel].launches;
    if (const auto found = m_groups.find(key); found != m_groups.end()) {
        return &groups[found->second];
    }
    try {
        validate(launch);
    } catch (const InputError& error) {
        leaveOut(error.what());
        return nullptr;
    }
    input_limits::check(m_groups.size() + 1, input_limits::shapes, "different launch shapes");
    m_groups.emplace(key, groups.size());
    return &groups.emplace_back(LaunchGroup{static_cast<std::size_t>(key.gpu), key.shape});
}

void ProfileRecorder::add(std::int64_t gpuNumber, const RecordedLaunch& launch, const GpuEvent& origin) {
    input_limits::check(m_calls + m_leftOut + 1, input_limits::launches, "launches");
    const std::int64_t durationNs = launch.durationNs.value_or(0);
    if (!isPossibleTime(launch.startNs.value_or(0), durationNs)) {
        leaveOut("a time is negative or impossibly long");
        return;
    }
    Gpu& gpu = gpuNumbered(gpuNumber);
    const std::uint32_t place = kernelNamed(launch.name);
    LaunchGroup* group = groupOf({place, gpuNumber, launch.shape}, launch);
    if (group == nullptr) {
        return;
    }
    const CallTally one{1, launch.durationNs ? 1 : 0, durationNs};
    gpu.tally += one;
    group->tally += one;
    ++m_calls;
    if (launch.achievedOccupancy) {
        group->achievedOccupancySum += *launch.achievedOccupancy;
        ++group->achievedOccupancyCalls;
    }
    if (launch.startNs && launch.durationNs) {
        gpu.busy.add(*launch.startNs, *launch.startNs + durationNs);
        m_timeline.add({.startNs = *launch.startNs,
                        .endNs = *launch.startNs + durationNs,
                        .size = launch.shape.grid ? launch.shape.grid->count() : 0,
                        .kernel = place,
                        .correlation = origin.correlation,
                        .process = origin.process,
                        .gpu = gpu.place});
    }
    ProfiledKernel& kernel = m_profile.kernels[place];
    kernel.isFromLibrary |= launch.isFromLibrary;
    if (!launch.operatorName.empty()) {
        auto found = kernel.nsByOperator.find(launch.operatorName);
        if (found == kernel.nsByOperator.end()) {
            countName(launch.operatorName.size());
            found = kernel.nsByOperator.emplace(launch.operatorName, 0).first;
        }
        found->second += durationNs;
    }
}

void ProfileRecorder::addGroup(std::int64_t gpu, const RecordedLaunch& launch, const CallTally& tally,
                               const ReplayPointer& replay) {
    if (LaunchGroup* group = groupOf({kernelNamed(launch.name), gpu, launch.shape}, launch)) {
        gpuNumbered(gpu).tally += tally;
        group->tally += tally;
        group->offerReplay(replay);
        m_calls += tally.calls;
    } else {
        m_leftOut += tally.calls - 1;
    }
}

void ProfileRecorder::setActivity(std::int64_t gpu, const Activity& activity) {
    gpuNumbered(gpu).activity = activity;
}

void ProfileRecorder::addTransfer(std::int64_t gpu, GpuEvent transfer, std::optional<std::int64_t> startNs,
                                  std::int64_t durationNs) {
    if (transfer.type == GpuEvent::Type::Copy) {
        gpuNumbered(gpu).busy.addCopy(durationNs);
    }
    if (startNs && isPossibleTime(*startNs, durationNs)) {
        transfer.startNs = *startNs;
        transfer.endNs = *startNs + durationNs;
        addToTimeline(gpu, transfer);
    }
}

void ProfileRecorder::addToTimeline(std::int64_t gpu, GpuEvent event) {
    event.gpu = gpuNumbered(gpu).place;
    m_timeline.add(event);
}

void ProfileRecorder::addSpan(HostSpan span, std::int64_t durationNs, std::string_view name,
                              std::string_view operands) {
    if (!isPossibleTime(span.startNs, durationNs)) {
        return;
    }
    span.endNs = span.startNs + durationNs;
    if (span.type == HostSpan::Type::Overhead) {
        m_overheadsNs.emplace_back(span.startNs, span.endNs);
        input_limits::check(m_overheadsNs.size(), input_limits::launches, "events of the profiler's own");
    }
    m_timeline.add(span, name, operands);
}

void ProfileRecorder::addSteps() {
    m_timeline.settle();
    const HostSide host(m_timeline);
    std::vector<std::string_view> names(m_profile.kernels.size());
    std::ranges::transform(m_profile.kernels, names.begin(), &ProfiledKernel::name);
    NamedKernels named(names);
    const bool isFromStart = !m_profile.profiler.ends_with(" trace");
    for (std::size_t place = 0; const auto& [number, gpu] : m_gpus) {
        if (gpu.tally.calls > 0) {
            ProfiledGpu& profiled = m_profile.gpus[place++];
            profiled.steps =
                profiled.activity ? analyzeSteps(m_timeline, host, gpu.place, named, isFromStart) : nullptr;
        }
    }
}

ProfiledGpu ProfileRecorder::finishGpu(std::int64_t number, Gpu& gpu) {
    ProfiledRun& run = m_profile.runs.front();
    ProfiledGpu profiled{
        .file = run.file, .device = gpu.device, .tally = gpu.tally, .activity = gpu.activity, .shift = gpu.shift};
    const auto [fromNs, toNs] = gpu.busy.reach().value_or(std::pair(0, gpu.activity.value_or(Activity()).spanNs));
    const GpuShift shift{m_rank, number, fromNs, toNs};
    if (m_profile.gpus.empty()) {
        run.firstShift = gpu.shift.value_or(shift);
    }
    if (gpu.busy.count() == gpu.tally.calls) {
        for (const auto& [startNs, endNs] : m_overheadsNs) {
            gpu.busy.addOverhead(startNs, endNs);
        }
        profiled.activity = gpu.busy.activity();
        profiled.shift = m_profile.profiler == pytorchTrace ? std::optional(shift) : std::nullopt;
    }
    gpu.busy = BusyTime();
    return profiled;
}

void ProfileRecorder::describeGpu(std::int64_t gpu, const Device& device) {
    gpuNumbered(gpu).device = device;
}

void ProfileRecorder::leaveOut(std::string_view reason) {
    if (m_leftOut++ == 0) {
        m_firstReason = reason;
    }
}

void ProfileRecorder::note(std::string text) {
    if (std::ranges::count(m_profile.notes, text) == 0) {
        m_profile.notes.push_back(std::move(text));
    }
}

std::string ProfileRecorder::problem() const {
    if (m_leftOut == 0) {
        return {};
    }
    return fmt::format("{} {} left out: {}", formatCount(m_leftOut), m_leftOut == 1 ? "launch is" : "launches are",
                       m_firstReason);
}

Profile ProfileRecorder::finish(const std::string& file, std::string profiler) && {
    m_profile.profiler = std::move(profiler);
    m_profile.runs = {{file, m_profile.profiler}};
    m_groups.clear();
    m_kernelsByName.clear();
    std::map<std::size_t, std::size_t> placesByNumber;
    for (auto& [number, gpu] : m_gpus) {
        if (gpu.tally.calls == 0) {
            continue;
        }
        placesByNumber[number] = m_profile.gpus.size();
        m_profile.gpus.push_back(finishGpu(number, gpu));
    }
    addSteps();
    m_timeline = Timeline();
    std::erase_if(m_profile.kernels, [](const ProfiledKernel& kernel) { return kernel.launches.empty(); });
    CallTally withoutGraphs;
    for (ProfiledKernel& kernel : m_profile.kernels) {
        for (LaunchGroup& group : kernel.launches) {
            group.gpu = placesByNumber.at(group.gpu);
            withoutGraphs += kernel.name != wholeGraphs ? group.tally : CallTally();
        }
    }
    m_profile.runs.front().kernelsNs = withoutGraphs.totalNs;
    m_profile.runs.front().totalNs = m_profile.tally().totalNs;
    // Merging joins the groups of like GPUs, and the kernels whose symbols read the same.
    std::vector<Profile> parts;
    parts.push_back(std::move(m_profile));
    return mergeProfiles(std::move(parts));
}

} // namespace warpfit
