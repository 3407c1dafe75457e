#pragma once

#include "warpfit/profile/busy_time.hpp"
#include "warpfit/profile/recorded_launch.hpp"
#include "warpfit/profile/shape_hash.hpp"

#include <unordered_map>

namespace warpfit {

/// Groups launches as a reader finds them, in any order. A reader numbers its GPUs as it likes.
class ProfileRecorder {
public:
    /// A launch whose figures are out of range, or whose time is negative, is left out and counted in problem().
    /// Throws InputError past the limits on launches, shapes, names and GPUs.
    /// `origin` has the correlation and the process of the call that launched it.
    void add(std::int64_t gpu, const RecordedLaunch& launch, const GpuEvent& origin = {});
    /// For a file whose launches come grouped, with their GPU's activity.
    void addGroup(std::int64_t gpu, const RecordedLaunch& launch, const CallTally& tally,
                  const ReplayPointer& replay = {});
    void setActivity(std::int64_t gpu, const Activity& activity);
    void setShift(std::int64_t gpu, const GpuShift& shift) { gpuNumbered(gpu).shift = shift; }
    /// A copy or a fill. Like the next, it is ignored if its time is out of range.
    void addTransfer(std::int64_t gpu, GpuEvent transfer, std::optional<std::int64_t> startNs, std::int64_t durationNs);
    /// What the CPU did. `operands` is what operandsIn() reads.
    void addSpan(HostSpan span, std::int64_t durationNs, std::string_view name, std::string_view operands = {});
    /// For a file whose launches come grouped: one of them, with its time. Its kernel is a number from kernelNamed().
    void addToTimeline(std::int64_t gpu, GpuEvent event);
    std::uint32_t kernelNamed(const std::string& name);
    void markTimelineCut() { m_timeline.markCut(); }
    void setRank(std::int64_t rank) { m_rank = rank; }

    void markCutToDuration() { m_profile.isCutToDuration = true; }
    void markMayLackGraphs() { m_profile.mayLackGraphs = true; }
    /// At any time. A GPU that runs no kernel is left out of the profile.
    void describeGpu(std::int64_t gpu, const Device& device);
    [[nodiscard]] std::optional<Device> deviceOf(std::int64_t gpu) { return gpuNumbered(gpu).device; }
    /// Counts a launch that the reader could not read.
    void leaveOut(std::string_view reason);
    /// A sentence. Repeats are dropped.
    void note(std::string text);

    [[nodiscard]] std::int64_t calls() const { return m_calls; }
    /// "3 launches are left out: …"; empty if none was.
    [[nodiscard]] std::string problem() const;
    Profile finish(const std::string& file, std::string profiler) &&;

private:
    struct Gpu {
        std::optional<Device> device;
        CallTally tally;
        BusyTime busy;
        std::optional<Activity> activity;
        std::optional<GpuShift> shift;
        std::uint16_t place = 0; ///< In the timeline.
    };

    ProfiledGpu finishGpu(std::int64_t number, Gpu& gpu);
    void addSteps();

    Gpu& gpuNumbered(std::int64_t number);
    /// Null if the launch is left out.
    LaunchGroup* groupOf(const ShapeKey& key, const RecordedLaunch& launch);
    void countName(std::size_t bytes);

    Profile m_profile;
    std::map<std::int64_t, Gpu> m_gpus;
    std::unordered_map<std::string, std::size_t> m_kernelsByName;
    std::unordered_map<ShapeKey, std::size_t, ShapeHash> m_groups;
    std::optional<std::int64_t> m_rank;
    std::vector<std::pair<std::int64_t, std::int64_t>> m_overheadsNs;
    Timeline m_timeline;
    std::int64_t m_calls = 0;
    std::int64_t m_nameBytes = 0;
    std::int64_t m_leftOut = 0;
    std::string m_firstReason;
};

} // namespace warpfit
