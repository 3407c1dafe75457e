#include "warpfit/profile/profile_recorder.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace warpfit {
namespace {

bool isPossibleTime(std::int64_t startNs, std::int64_t durationNs) {
    return durationNs >= 0 && durationNs <= longestCallNs && startNs <= latestStartNs && startNs >= -latestStartNs;
}

} // namespace

ProfileRecorder::Gpu& ProfileRecorder::gpuNumbered(std::int64_t number) {
    Gpu& gpu = m_gpus[number];
    input_limits::check(m_gpus.size(), input_limits::devicesPerFile, "GPUs");
    return gpu;
}

void ProfileRecorder::countName(std::size_t bytes) {
    constexpr std::int64_t overheadBytes = 100;
    input_limits::check(bytes, input_limits::symbolBytes, "bytes in a name");
    m_nameBytes += static_cast<std::int64_t>(bytes) + overheadBytes;
    input_limits::check(m_nameBytes, input_limits::profileNameBytes, "bytes of names");
}

std::size_t ProfileRecorder::kernelNamed(const std::string& name) {
    const auto [place, isNew] = m_kernelsByName.try_emplace(name, m_profile.kernels.size());
    if (isNew) {
        countName(name.size());
        m_profile.kernels.push_back({name.empty() ? "unnamed kernel" : demangled(name)});
    }
    return place->second;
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

void ProfileRecorder::add(std::int64_t gpuNumber, const RecordedLaunch& launch) {
    input_limits::check(m_calls + m_leftOut + 1, input_limits::launches, "launches");
    const std::int64_t durationNs = launch.durationNs.value_or(0);
    if (!isPossibleTime(launch.startNs.value_or(0), durationNs)) {
        leaveOut("a time is negative or impossibly long");
        return;
    }
    Gpu& gpu = gpuNumbered(gpuNumber);
    const std::size_t place = kernelNamed(launch.name);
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

void ProfileRecorder::addCopy(std::int64_t gpu, std::int64_t durationNs) {
    gpuNumbered(gpu).busy.addCopy(durationNs);
}

void ProfileRecorder::addOverhead(std::int64_t startNs, std::int64_t durationNs) {
    if (isPossibleTime(startNs, durationNs)) {
        m_overheadsNs.emplace_back(startNs, startNs + durationNs);
        input_limits::check(m_overheadsNs.size(), input_limits::launches, "events of the profiler's own");
    }
}

void ProfileRecorder::markStep(std::int64_t startNs, std::int64_t durationNs) {
    if (isPossibleTime(startNs, durationNs)) {
        m_stepDurationsByStart[startNs] = durationNs;
        input_limits::check(m_stepDurationsByStart.size(), input_limits::launches, "steps");
    }
}

void ProfileRecorder::markLaunchCall(std::int64_t startNs) {
    m_launchCallsNs.push_back(startNs);
    input_limits::check(m_launchCallsNs.size(), input_limits::launches, "launches");
}

void ProfileRecorder::markWorkOfSteps(std::int64_t gpu, std::int64_t startNs) {
    std::optional<std::int64_t>& firstNs = gpuNumbered(gpu).workOfStepsNs;
    firstNs = std::min(firstNs.value_or(startNs), startNs);
}

std::optional<MarkedSteps> ProfileRecorder::stepsOf(const Gpu& gpu, const GpuShift& shift,
                                                    std::int64_t leftOutNs) const {
    if (m_stepDurationsByStart.empty()) {
        return std::nullopt;
    }
    std::int64_t fromNs = m_stepDurationsByStart.begin()->first;
    // A loop that ends before the schedule does leaves a last mark with little or nothing in it.
    auto last = m_stepDurationsByStart.rbegin();
    std::int64_t count = std::ssize(m_stepDurationsByStart);
    const auto launchesFrom = [&](std::int64_t ns) {
        return m_launchCallsNs.empty()
                   ? gpu.busy.countFrom(ns)
                   : std::ranges::count_if(m_launchCallsNs, [ns](std::int64_t each) { return each >= ns; });
    };
    if (const std::int64_t inLast = launchesFrom(last->first);
        2 * inLast * (count - 1) < launchesFrom(fromNs) - inLast) {
        ++last;
        --count;
    }
    // The GPU lags behind the marks, and may still be at work on the warm-up.
    if (const auto leftOver = gpu.workOfStepsNs ? gpu.busy.reachBefore(*gpu.workOfStepsNs) : std::nullopt) {
        fromNs = std::max(fromNs, std::min(leftOver->second, gpu.workOfStepsNs.value_or(0)));
    }
    const std::int64_t toNs = std::max(shift.toNs, last->first + last->second);
    const std::int64_t elapsedNs = toNs - fromNs - leftOutNs - gpu.busy.overheadBetween(fromNs, shift.fromNs) -
                                   gpu.busy.overheadBetween(shift.toNs, toNs);
    return elapsedNs > 0 ? std::optional(MarkedSteps{count, elapsedNs}) : std::nullopt;
}

ProfiledGpu ProfileRecorder::finishGpu(std::int64_t number, Gpu& gpu) {
    ProfiledRun& run = m_profile.runs.front();
    ProfiledGpu profiled{
        .file = run.file, .device = gpu.device, .tally = gpu.tally, .activity = gpu.activity, .shift = gpu.shift};
    const auto [fromNs, toNs] =
        gpu.busy.reachBefore(latestStartNs + 1).value_or(std::pair(0, gpu.activity.value_or(Activity()).spanNs));
    const GpuShift shift{m_rank, number, fromNs, toNs};
    if (m_profile.gpus.empty()) {
        run.firstShift = gpu.shift.value_or(shift);
    }
    if (gpu.busy.count() == gpu.tally.calls) {
        for (const auto& [startNs, endNs] : m_overheadsNs) {
            gpu.busy.addOverhead(startNs, endNs);
        }
        profiled.steps = stepsOf(gpu, shift, profiled.activity.emplace(gpu.busy.activity()).leftOutNs);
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
