#pragma once

#include "warpfit/profile/kernel_kind.hpp"
#include "warpfit/profile/operator_cost.hpp"

#include <memory>
#include <string>
#include <vector>

// Where the time of one GPU's steps went. All figures are sums over the steps that count.
namespace warpfit {

enum class StepSource : std::uint8_t { Marked, Repeating, Whole };

enum class IdleCause : std::uint8_t {
    HostWait,
    LaunchRate,
    DataLoading,
    Allocation,
    Compiling,
    Other,
    Queued,   ///< The GPU's own pause between two launches that were waiting.
    Profiler, ///< An estimate of what would not be there without the profiler.
};

/// Unknown without operators.
enum class Phase : std::uint8_t { Unknown, Forward, Backward, Optimizer };

/// A sequence of kernels that one kernel could replace, or that need not run.
enum class WorkPattern : std::uint8_t { None, UnfusedAttention, UnfusedOptimizer, LayoutConversion, ElementwiseChain };

enum class CopyKind : std::uint8_t { PageableUpload, Upload, PageableDownload, Download, OnDevice };

/// The marks of torch.profiler.schedule, which follow one another without a gap.
inline constexpr std::string_view scheduledMark = "ProfilerStep";

/// Stands for the operator where a DataLoader does its work in the training loop's own process.
inline constexpr std::string_view loaderWithoutWorkers = "DataLoader with num_workers=0";
/// Stands for the operator where work was queued in time, and still did not start.
inline constexpr std::string_view queuedBehindOthers = "waiting for another stream, process or GPU";

/// Where in the program something was asked for. Each part is empty if the profile does not say.
struct CallSite {
    std::string operatorName;
    std::string source; ///< "train.py(12): step"

    auto operator<=>(const CallSite&) const = default;
};

/// The launches of one kernel from one place, with operands of one shape.
struct StepWork {
    std::size_t kernel = 0; ///< In StepProfile::kernelNames.
    KernelKind kind = KernelKind::Other;
    WorkPattern pattern = WorkPattern::None;
    Phase phase = Phase::Unknown;
    CallSite site;
    std::string annotation;
    std::shared_ptr<const OperatorCost> cost; ///< Of one call of the operator. Null without shapes.
    std::int64_t calls = 0;
    std::int64_t ns = 0;
    double operatorCalls = 0; ///< Each call is shared out among its kernels, as are the next two.
    double flops = 0;
    double bytes = 0;
    std::int64_t launchIdleNs = 0;     ///< The idle time of IdleCause::LaunchRate just before them.
    std::int64_t longestInChainNs = 0; ///< Of those that were the longest of an elementwise chain.
};

struct StepIdle {
    IdleCause cause{};
    CallSite site;
    std::int64_t count = 0; ///< Of waits, allocations and the like; 0 where no call is to blame.
    std::int64_t ns = 0;
};

struct StepCopies {
    CopyKind kind{};
    CallSite site;
    std::int64_t count = 0;
    std::int64_t bytes = 0;
    std::int64_t ns = 0;
    std::int64_t exposedNs = 0; ///< While no kernel ran.
};

/// These add up to the time of the steps.
struct TimeSplit {
    std::int64_t kernelsNs = 0;
    std::int64_t communicationNs = 0; ///< While no other kernel ran.
    std::int64_t copiesNs = 0;        ///< While no kernel ran.
    std::int64_t idleNs = 0;

    [[nodiscard]] std::int64_t elapsedNs() const { return kernelsNs + communicationNs + copiesNs + idleNs; }
};

struct StepProfile {
    StepSource source = StepSource::Whole;
    std::string mark; ///< The name of the marks, without their numbers.
    std::int64_t count = 1;
    std::int64_t warmUpSteps = 0; ///< Left out for being slower than the later ones.
    std::int64_t warmUpNs = 0;
    std::int64_t leftOutNs = 0; ///< Pauses for start-up or for the profiler.
    TimeSplit time;
    std::vector<std::string> kernelNames;
    std::vector<StepWork> work;
    std::vector<StepIdle> idle;
    std::vector<StepCopies> copies; ///< Between host and GPU, without those of a few values.
    std::int64_t readbacksNs = 0;   ///< The part of TimeSplit::copiesNs that is for downloads of a few values.
    bool isCut = false;             ///< Only the end of a long profile was looked at.
    bool hasShapes = false;

    /// Of another run on the same GPU.
    StepProfile& operator+=(const StepProfile& other);
};

using StepProfilePointer = std::shared_ptr<const StepProfile>;

} // namespace warpfit
