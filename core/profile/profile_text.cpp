#include "warpfit/profile/profile_text.hpp"

#include "warpfit/kernel/library_names.hpp"
#include "warpfit/profile/findings.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warpfit {
namespace {

std::string gpusText(std::span<const ProfiledGpu> gpus) {
    const auto count = std::ssize(gpus);
    if (count == 0) {
        return {};
    }
    const std::optional<Device>& first = gpus.front().device;
    const bool areAlike =
        std::ranges::all_of(gpus, [&](const ProfiledGpu& gpu) { return isSameModel(gpu.device, first); });
    if (const auto name = first && areAlike ? first->text("name") : std::nullopt) {
        return count == 1 ? " on " + *name : fmt::format(" on {} × {}", count, *name);
    }
    return count == 1 ? "" : " on " + formatCount(count, "GPU");
}

bool hasVerdict(const KernelSummary& kernel, Verdict verdict) {
    return std::ranges::count(kernel.launches, verdict, &LaunchSummary::verdict) > 0;
}

std::string fitSentence(const LaunchSummary& launch) {
    if (launch.verdict == Verdict::ChosenPerGpu) {
        return "The library chooses another kernel or shape for each GPU.";
    }
    if (!launch.occupancy) {
        return launch.launch ? "Its occupancy is unknown, since no GPU is known that it can have run on."
                             : "Its occupancy is unknown, since the profile lacks its block size or registers.";
    }
    const std::string limiters = limiterNames(launch.occupancy->limiters());
    if (launch.verdict == Verdict::CannotLaunch) {
        return fmt::format("It cannot launch: {}.", launch.occupancy->blocksPerSm == 0
                                                        ? "it is over the limit on " + limiters
                                                        : "its grid is not valid there");
    }
    return fmt::format("An SM has room for {} ({}), limited by {}.",
                       formatCount(launch.occupancy->blocksPerSm, "block"), formatPercent(launch.occupancy->fraction()),
                       limiters);
}

} // namespace

std::string launchesText(std::int64_t count) {
    return fmt::format("{} {}", formatCount(count), count == 1 ? "launch" : "launches");
}

std::string headline(const ProfileSummary& summary) {
    if (!summary.steps || summary.steps->source == StepSource::Whole) {
        return totalsText(summary);
    }
    return fmt::format("{} a step, over {}{}", formatDuration(summary.steps->time.elapsedNs()),
                       formatCount(summary.steps->count, "step"), gpusText(summary.gpus));
}

std::string totalsText(const ProfileSummary& summary) {
    const CallTally& all = summary.tally;
    if (all.calls == 0) {
        return "No kernels were recorded";
    }
    std::string text = launchesText(all.calls) + gpusText(summary.gpus);
    text = all.timeNs() ? fmt::format("{} in {}", timeText(all), text) : text + ", without times";
    if (const auto activity = totalActivity(summary.gpus);
        activity && activity->spanNs > 0 && all.calls > 1 && !summary.mayLackGraphs) {
        text += fmt::format("; {} busy for {} of the time", summary.gpus.size() == 1 ? "the GPU was" : "they were",
                            shareText(static_cast<double>(activity->busyNs) / static_cast<double>(activity->spanNs)));
    }
    return text;
}

std::string timeText(const CallTally& tally) {
    return tally.timedCalls > 0 ? formatDuration(tally.totalNs) : "-";
}

std::string shareText(std::optional<double> share) {
    if (!share) {
        return "-";
    }
    const double percent = *share * 100;
    if (percent > 0 && percent < 0.05) {
        return "<0.1 %";
    }
    // Only the whole is 100 %.
    const bool isNearAnEnd = percent < 9.95 || (percent > 99.5 && percent < 100.5);
    return formatDecimal(percent < 100 ? std::min(percent, 99.9) : percent, isNearAnEnd ? 1 : 0) + " %";
}

std::string signedDurationText(std::int64_t ns) {
    return (ns < 0 ? "−" : "+") + formatDuration(std::abs(ns));
}

std::string growthText(double before, double after) {
    return fmt::format("{}{}", after < before ? "−" : "+",
                       shareText(std::abs(after - before) / std::max(before, 1e-9)));
}

std::string shapesText(const KernelSummary& kernel) {
    if (kernel.launches.size() != 1) {
        return formatCount(std::ssize(kernel.launches), "shape");
    }
    const auto count = [](const std::optional<Extent>& size) { return size ? formatCount(size->count()) : "?"; };
    const LaunchShape& shape = kernel.launches.front().shape;
    return fmt::format("{} × {}", count(shape.grid), count(shape.threads));
}

std::string fillText(const KernelSummary& kernel) {
    if (hasVerdict(kernel, Verdict::CannotLaunch)) {
        return "cannot launch";
    }
    if (kernel.gpuFill) {
        const auto isUncertain = [](const LaunchSummary& launch) { return launch.blocksPerSmRange || !launch.reach; };
        return (std::ranges::any_of(kernel.launches, isUncertain) ? "≈" : "") + shareText(kernel.gpuFill);
    }
    if (const auto& room = kernel.launches.front().occupancy) {
        // Without a grid or an SM count, only the room on an SM is known.
        return "≤ " + shareText(room->fraction());
    }
    return hasVerdict(kernel, Verdict::ChosenPerGpu) ? "chosen per GPU" : "unknown";
}

std::string limitText(const KernelSummary& kernel) {
    const auto failing = std::ranges::find(kernel.launches, Verdict::CannotLaunch, &LaunchSummary::verdict);
    const LaunchSummary& launch = failing != kernel.launches.end() ? *failing : kernel.launches.front();
    if (launch.reach && launch.reach->isLimitedByGrid) {
        return isCommunication(kernel.name) ? "grid, by design" : "grid";
    }
    if (launch.occupancy && launch.occupancy->fraction() == 1) {
        return "-";
    }
    return launch.occupancy ? limiterNames(launch.occupancy->limiters()) : "-";
}

std::string describeShape(const LaunchSummary& launch) {
    const LaunchShape& shape = launch.shape;
    std::vector<std::string> parts{
        fmt::format("{} of {}", shape.grid ? formatCount(shape.grid->count(), "block") : "blocks",
                    shape.threads ? formatCount(shape.threads->count(), "thread") : "unknown size"),
        shape.registers ? formatCount(*shape.registers, "register") : "registers unknown"};
    if (shape.sharedBytes() > 0 || shape.sharedToleranceBytes > 0) {
        parts.push_back(fmt::format("{}{} shared", shape.sharedToleranceBytes > 0 ? "≈" : "",
                                    formatExactBytes(shape.sharedBytes())));
    }
    if (shape.cluster) {
        parts.push_back(fmt::format("clusters of {}", shape.cluster->count()));
    }
    if (shape.barriers > 1) {
        parts.push_back((shape.barriersAreInferred ? "≈" : "") + formatCount(shape.barriers.value_or(0), "barrier"));
    }
    if (shape.stackBytes > 0) {
        parts.push_back(formatExactBytes(shape.stackBytes.value_or(0)) + " stack");
    }
    return joined(parts, ", ");
}

std::vector<std::string> describeFit(const LaunchSummary& launch) {
    std::vector<std::string> sentences;
    if (launch.reach) {
        sentences.push_back(describe(*launch.reach) + '.');
        if (launch.reach->isLimitedByGrid) {
            sentences.push_back(fmt::format("A busy SM reaches {}.", formatPercent(launch.reach->occupancy)));
        }
    }
    sentences.push_back(fitSentence(launch));
    if (launch.waves && launch.waves->count() > 1) {
        sentences.push_back(describe(*launch.waves));
    }
    if (const auto& range = launch.blocksPerSmRange) {
        sentences.push_back(fmt::format("The rounded shared memory straddles a cliff: an SM holds {} to {} blocks.",
                                        range->first, range->second));
    }
    if (launch.achievedOccupancy) {
        sentences.push_back(fmt::format("The profiler measured {}.", formatPercent(*launch.achievedOccupancy)));
    }
    return sentences;
}

std::string judgedText(const ProfileSummary& summary) {
    std::int64_t unjudged = 0;
    for (const KernelSummary& kernel : summary.kernels) {
        for (const LaunchSummary& launch : kernel.launches) {
            unjudged += launch.reach ? 0 : launch.tally.calls;
        }
    }
    if (summary.kernels.empty()) {
        return "There is nothing to judge.";
    }
    std::vector<std::string> sentences;
    if (summary.findings.empty()) {
        sentences.emplace_back("No findings.");
    }
    if (summary.tally.totalNs > 0) {
        constexpr double nearlyAll = 0.95;
        sentences.push_back(
            fmt::format("{} of the time was judged.{}", shareText(summary.judgedShare),
                        summary.judgedShare < nearlyAll ? " The rest is in kernels that have no rate." : ""));
    }
    if (unjudged > 0) {
        sentences.push_back(fmt::format("For {} of {}, the fit to the GPU could not be judged in full.",
                                        formatCount(unjudged), launchesText(summary.tally.calls)));
    } else if (summary.findings.empty() && summary.judgedShare < 0.5) {
        sentences.emplace_back("For what happens inside a kernel, run: ncu --set full -k NAME -c 1 COMMAND");
    }
    return joined(sentences, " ");
}

} // namespace warpfit
