#include "warpfit/profile/step_text.hpp"

#include "warpfit/device/key_figure.hpp"
#include "warpfit/profile/findings.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace warpfit {
namespace {

// clang-format off
constexpr auto causeWords = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"host_wait", "CPU waited for GPU"}, {"launch_rate", "slow launching"}, {"data_loading", "loading data"},
    {"allocation", "allocating"}, {"compiling", "compiling"}, {"other", "other work"},
    {"queued", "between queued launches"}, {"profiler", "added by the profiler"},
});
// clang-format on

std::string rateFigure(double value) {
    return value >= 100 ? formatCount(std::llround(std::min(value, 1e15))) : formatDecimal(value, value >= 10 ? 0 : 1);
}

/// A whole step mostly crosses to the host, or trains.
bool mayBeAPart(const StepProfile& profile) {
    return profile.copies.empty() && profile.readbacksNs == 0 &&
           std::ranges::none_of(profile.work, [](const StepWork& row) {
               return row.kind == KernelKind::Optimizer || row.phase == Phase::Backward;
           });
}

std::string sourceSentence(const ProfileSummary& summary, const StepSummary& steps, const StepProfile& profile) {
    std::vector<std::string> leftOut;
    if (profile.warmUpSteps > 0) {
        leftOut.push_back(formatCount(profile.warmUpSteps, "slower step") + " of warm-up");
    }
    const std::int64_t outside = summary.gpus[steps.gpu].tally.calls -
                                 std::transform_reduce(profile.work.begin(), profile.work.end(), std::int64_t{0},
                                                       std::plus(), std::mem_fn(&StepWork::calls));
    if (outside > 0) {
        leftOut.push_back(launchesText(outside) +
                          (steps.source == StepSource::Whole ? " before that" : " outside the steps"));
    }
    if (profile.leftOutNs > profile.time.elapsedNs() / 100) {
        leftOut.push_back(formatDuration(profile.leftOutNs) + " of pauses for start-up or for the profiler");
    }
    const std::array<std::string, 3> sources{
        fmt::format("The steps are the ranges named {}.", profile.mark.empty() ? "as such" : inQuotes(profile.mark)),
        fmt::format("The steps are the repeats of a pattern of launches{}.",
                    mayBeAPart(profile) ? ", which may be only a part of one, such as a layer" : ""),
        fmt::format("No steps are marked and no pattern repeats, so this is one stretch of {}.",
                    formatDuration(steps.time.elapsedNs()))};
    return fmt::format("{}{}", sources.at(static_cast<std::size_t>(steps.source)),
                       leftOut.empty() ? "" : fmt::format(" Left out: {}.", listInWords(leftOut)));
}

} // namespace

std::string_view sourceKey(StepSource source) {
    return std::array{"marked", "repeating", "whole"}.at(static_cast<std::size_t>(source));
}

std::string_view causeKey(IdleCause cause) {
    return causeWords.at(static_cast<std::size_t>(cause)).first;
}

std::string_view groupingKey(Grouping grouping) {
    return std::array{"operator", "phase", "annotation"}.at(static_cast<std::size_t>(grouping));
}

std::optional<Grouping> parseGrouping(std::string_view key) {
    const auto* found = std::ranges::find(groupings, key, groupingKey);
    if (found == groupings.end() && key != "kernel") {
        throw InputError(
            fmt::format("there is no grouping by {}; use kernel, operator, phase or annotation", inQuotes(key)));
    }
    return found != groupings.end() ? std::optional(*found) : std::nullopt;
}

std::string_view phaseName(Phase phase) {
    return std::array{"", "forward", "backward", "optimizer"}.at(static_cast<std::size_t>(phase));
}

std::string partKey(const StepPart& part) {
    switch (part.category) {
    case StepPart::Category::Kernels: return std::string(kindKey(part.kind));
    case StepPart::Category::Communication: return "communication";
    case StepPart::Category::Copies: return "copies";
    case StepPart::Category::Idle: break;
    }
    return fmt::format("idle_{}", causeKey(part.cause));
}

std::string partLabel(const StepPart& part) {
    switch (part.category) {
    case StepPart::Category::Kernels: return std::string(kindLabel(part.kind));
    case StepPart::Category::Communication: return "exposed communication";
    case StepPart::Category::Copies: return "copies";
    case StepPart::Category::Idle: break;
    }
    return fmt::format("idle: {}", causeWords.at(static_cast<std::size_t>(part.cause)).second);
}

std::string sourceText(std::string_view frame) {
    const auto end = frame.find("): ");
    const auto opening = frame.rfind('(', end);
    if (end == std::string_view::npos || opening == std::string_view::npos) {
        return std::string(frame);
    }
    return fmt::format("{} ({}:{})", frame.substr(end + 3), frame.substr(0, opening),
                       frame.substr(opening + 1, end - opening - 1));
}

std::string siteText(const CallSite& site) {
    return site.operatorName + (site.operatorName.empty() || site.source.empty() ? "" : ", in ") +
           sourceText(site.source);
}

std::string perStepWords(const ProfileSummary& summary) {
    return hasSteps(summary) ? " a step" : "";
}

std::vector<std::string> describeSteps(const ProfileSummary& summary) {
    if (!summary.steps) {
        return {};
    }
    const StepSummary& steps = *summary.steps;
    const StepProfilePointer& profile = summary.gpus[steps.gpu].steps;
    if (!profile) {
        return {"The file has no timeline, so this is the whole run, and the causes of its gaps are guessed from their "
                "length."};
    }
    std::vector<std::string> sentences{sourceSentence(summary, steps, *profile)};
    if (summary.gpus.size() > 1) {
        sentences.push_back(fmt::format("This is {}, {}.", gpuLabel(summary, steps.gpu),
                                        steps.isWaitedFor ? "which the others wait for in their collectives"
                                                          : "the busiest; none is waited for"));
    }
    if (const std::int64_t ns = steps.idleNs(IdleCause::Profiler); ns > steps.time.elapsedNs() / 50) {
        sentences.push_back(fmt::format("The profiler slows the CPU: without it, expect about {}.",
                                        formatDuration(steps.time.elapsedNs() - ns)));
    }
    return sentences;
}

std::string gpuLabel(const ProfileSummary& summary, std::size_t gpu) {
    const std::optional<GpuShift>& shift = summary.gpus.at(gpu).shift;
    if (shift && shift->rank) {
        return fmt::format("rank {}", *shift->rank);
    }
    const std::string& file = summary.gpus[gpu].file;
    const std::optional<Device>& device = summary.gpus[gpu].device;
    const bool hasOwnFile = std::ranges::count(summary.gpus, file, &ProfiledGpu::file) == 1 && summary.gpus.size() > 1;
    return hasOwnFile ? "the GPU of " + file
                      : fmt::format("GPU {}", device && device->ordinal() ? *device->ordinal() : static_cast<int>(gpu));
}

std::string rateText(const std::optional<WorkRate>& rate) {
    if (!rate) {
        return "-";
    }
    return rate->isBoundByMemory ? rateFigure(rate->bytesPerSecond() / 1e9) + " GB/s"
                                 : rateFigure(rate->flopsPerSecond() / 1e12) + " TFLOP/s";
}

std::string peakText(const std::optional<WorkRate>& rate) {
    return rate ? shareText(rate->shareOfPeak) + (rate->overPeakReason.empty() ? "" : " (cache)") : "-";
}

std::string describeRate(const WorkRate& rate) {
    if (!rate.shareOfPeak) {
        return fmt::format("It runs at {}. The peak of this GPU is not known.", rateText(rate));
    }
    const auto kinds = rateKinds();
    const auto kind = std::ranges::find(kinds, rate.peakKey, &RateKind::key);
    return fmt::format("It runs at {}, which is {} of the peak {}.{}{}", rateText(rate), shareText(rate.shareOfPeak),
                       rate.isBoundByMemory || kind == kinds.end() ? "bandwidth of the memory"
                                                                   : fmt::format("{} rate", kind->label),
                       rate.overPeakReason.empty() ? "" : " ", rate.overPeakReason);
}

std::string whyNoRates(const ProfileSummary& summary) {
    if (summary.kernels.empty() ||
        std::ranges::any_of(summary.kernels, [](const KernelSummary& kernel) { return kernel.rate.has_value(); })) {
        return {};
    }
    return ranPytorch(summary) ? "Rates and shares of the peak need operators' shapes: trace with "
                                 "torch.profiler.profile(record_shapes=True)."
                               : "Rates and shares of the peak need operators' shapes, which only a PyTorch trace has.";
}

std::string recoverableText(const Finding& finding) {
    return finding.recoverableNs ? "up to " + formatDuration(*finding.recoverableNs) : "";
}

std::string callsText(double stepCalls) {
    return stepCalls >= 10 ? formatCount(std::llround(stepCalls)) : formatDecimal(stepCalls, 1);
}

} // namespace warpfit
