#pragma once

#include "warpfit/device/device.hpp"
#include "warpfit/profile/step_profile.hpp"

#include <array>

// One step, as it is shown. Times are averages over the steps that count, and lists come most time first.
namespace warpfit {

/// How near some launches come to the GPU's limits. Its sums are over all counted steps.
struct WorkRate {
    double flops = 0; ///< 0 for work that only moves data.
    double bytes = 0;
    std::int64_t ns = 0; ///< Of the launches that have a rate, which may not be all.
    /// Of the limit that holds at their intensity. Absent if the GPU's peaks are not known.
    std::optional<double> shareOfPeak;
    bool isBoundByMemory = true;
    std::string_view peakKey;        ///< The property with the arithmetic rate, for rooflineOf(). Empty without flops.
    std::string_view overPeakReason; ///< A sentence, wherever the share is over 1.

    [[nodiscard]] double flopsPerSecond() const { return flops * 1e9 / static_cast<double>(ns); }
    [[nodiscard]] double bytesPerSecond() const { return bytes * 1e9 / static_cast<double>(ns); }
    /// Whichever of the two is limited.
    [[nodiscard]] double boundPerSecond() const { return isBoundByMemory ? bytesPerSecond() : flopsPerSecond(); }
};

enum class Grouping : std::uint8_t { Operator, Phase, Annotation };
inline constexpr std::array groupings{Grouping::Operator, Grouping::Phase, Grouping::Annotation};

/// The kernels of an operator with operands of one shape, of a phase or of an annotation.
struct WorkGroup {
    std::string name;
    std::string shapes;                  ///< Only of an operator.
    std::string source;                  ///< The user's function that asked for most of it; empty without stacks.
    KernelKind kind = KernelKind::Other; ///< That of most of its time.
    std::int64_t stepNs = 0;
    double stepCalls = 0; ///< Of the operator, or else of kernels.
    double share = 0;     ///< Of the time of the step's kernels.
    std::optional<WorkRate> rate;
    std::vector<std::size_t> kernels; ///< Places in ProfileSummary::kernels, most time first.
};

/// A slice of a step's time.
struct StepPart {
    enum class Category : std::uint8_t { Kernels, Communication, Copies, Idle };

    Category category{};
    KernelKind kind = KernelKind::Other; ///< Of kernels.
    IdleCause cause{};                   ///< Of idle time.
    std::int64_t ns = 0;
    CallSite site; ///< What caused most of an idle part.
};

struct StepSummary {
    StepSource source = StepSource::Whole;
    std::int64_t count = 1;
    std::size_t gpu = 0;      ///< In ProfileSummary::gpus: the one that the others wait for, or else the busiest.
    bool isWaitedFor = false; ///< By the other ranks, in their collectives.
    TimeSplit time;
    std::vector<StepPart> parts;  ///< They add up to the step. By category, and within one by time. None is 0.
    std::optional<Device> device; ///< That GPU, with the peaks that its rates are held against.
    std::array<std::vector<WorkGroup>, groupings.size()> groups; ///< Empty where the profile has no such thing.

    [[nodiscard]] const std::vector<WorkGroup>& groupsBy(Grouping grouping) const {
        return groups.at(static_cast<std::size_t>(grouping));
    }
    [[nodiscard]] std::int64_t idleNs(IdleCause cause) const;
};

} // namespace warpfit
