#include "warpfit/profile/findings.hpp"

#include "warpfit/device/catalog.hpp"
#include "warpfit/kernel/replay_coverage.hpp"
#include "warpfit/kernel/untimed_advice.hpp"
#include "warpfit/occupancy/advice.hpp"
#include "warpfit/occupancy/notes.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace warpfit {
namespace {

constexpr double leastShare = 0.01;
// Tuned kernels aim at grids such as 128 on 132 SMs, and nothing is to be gained there.
constexpr double mostBusySmShare = 0.9;
constexpr double mostBusySmShareOfLibrary = 0.25;
constexpr std::int64_t shortestLibraryLaunchNs = 100'000;
constexpr std::int64_t mostWavesForTail = 4;
constexpr double fullestTail = 0.5;

/// What was measured of the same code, in this shape or another. Null if nothing was.
const Replay* replayOfCode(const KernelSummary& kernel, const LaunchSummary& launch) {
    if (launch.replay && wasReplayed(*launch.replay)) {
        return launch.replay.get();
    }
    const auto found = std::ranges::find_if(kernel.launches, [&launch](const LaunchSummary& each) {
        return each.replay && wasReplayed(*each.replay) && each.gpu == launch.gpu &&
               each.shape.registers == launch.shape.registers;
    });
    return found != kernel.launches.end() ? found->replay.get() : nullptr;
}

bool wasTimedWithOther(Input input, const KernelSummary& kernel, const LaunchSummary& launch) {
    const Replay* replay = replayOfCode(kernel, launch);
    return replay != nullptr && hasVaried(*replay, input);
}

/// The launch that stands for a finding: the one with the most time.
struct Example {
    const ProfileSummary& summary;
    const KernelSummary& kernel;
    const LaunchSummary& launch;
    Launch figures = launch.launch.value_or(Launch{});
    std::optional<GpuLimits> limits = launch.device ? limitsOf(*launch.device) : std::nullopt;

    /// A bare name that no cache has explained can be either's.
    [[nodiscard]] std::string inItsTerms(const std::string& cuda, const std::string& triton) const {
        if (kernel.origin == KernelOrigin::Triton) {
            return triton;
        }
        const bool mayBeTriton =
            !launch.compiled && kernel.name.find_first_of("(<") == std::string::npos && ranPytorch(summary);
        return mayBeTriton ? fmt::format("{} If it is a Triton kernel: {}", cuda, triton) : cuda;
    }
};

struct Rule {
    std::string_view code;
    std::string_view title;
    bool (*applies)(const KernelSummary&, const LaunchSummary&);
    FindingWords (*words)(const Example&);
    double (*wastedShare)(const LaunchSummary&); ///< The most of a launch's time that the model lays to this.
    bool stopsTheProgram = false;
};

double ratio(std::int64_t part, std::int64_t whole) {
    return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

bool isOwn(const KernelSummary& kernel) {
    return kernel.origin != KernelOrigin::Library;
}

bool cannotLaunch(const KernelSummary& /*kernel*/, const LaunchSummary& launch) {
    return launch.verdict == Verdict::CannotLaunch;
}

FindingWords cannotLaunchWords(const Example& example) {
    const auto notes = example.limits ? notesFor(*example.limits, example.figures) : std::vector<Note>();
    const auto advice = example.limits ? adviceFor(*example.limits, example.figures) : std::vector<Advice>();
    const auto cause = std::ranges::find_if(notes, &Note::preventsLaunch);
    return {fmt::format("cannot launch there. {}", cause != notes.end() ? cause->message : ""),
            fmt::format("{}{}", advice.empty() ? "" : fmt::format("It fits with {}. ", describeChange(advice.front())),
                        example.inItsTerms("Use smaller tiles or blocks on that GPU.",
                                           "Lower num_stages or the block sizes on that GPU."))};
}

double idleSmShare(const LaunchSummary& launch) {
    return launch.reach ? std::max(0.0, 1 - ratio(launch.reach->gridBlocks, launch.reach->multiprocessors)) : 0;
}

bool hasSmallGrid(const KernelSummary& kernel, const LaunchSummary& launch) {
    if (kernel.kind == KernelKind::Communication) {
        return false;
    }
    if (isOwn(kernel)) {
        return idleSmShare(launch) > 1 - mostBusySmShare;
    }
    // Only a product's grid follows the batch, and a short launch is bound by latency anyway.
    return kernel.kind <= KernelKind::Attention && idleSmShare(launch) > 1 - mostBusySmShareOfLibrary &&
           launch.tally.totalNs >= shortestLibraryLaunchNs * launch.tally.calls;
}

FindingWords smallGridWords(const Example& example) {
    const auto activity = totalActivity(example.summary.gpus);
    const bool overlaps = activity && ratio(example.summary.tally.totalNs, activity->busyNs) > 1.1;
    const bool canSplit = isOwn(example.kernel) && !wasTimedWithOther(Input::Threads, example.kernel, example.launch);
    return {fmt::format("runs {}.{}", describe(example.launch.reach.value_or(GridReach{})),
                        overlaps ? " Kernels overlap here, so other streams may use those SMs." : ""),
            canSplit
                ? example.inItsTerms("Split the work into more blocks, or give each launch more of it.",
                                     "Use smaller BLOCK sizes, or split a reduction, so that there are more programs.")
                : "Give each call more work: a larger batch, or several small calls batched into one."};
}

bool hasTailWave(const KernelSummary& kernel, const LaunchSummary& launch) {
    return isOwn(kernel) && launch.waves && !launch.blocksPerSmRange && launch.waves->count() > 1 &&
           launch.waves->count() <= mostWavesForTail && launch.waves->lastWaveFill() < fullestTail;
}

double emptyWaveShare(const LaunchSummary& launch) {
    return launch.waves ? 1 - (launch.waves->exact() / static_cast<double>(launch.waves->count())) : 0;
}

FindingWords tailWaveWords(const Example& example) {
    const Waves waves = example.launch.waves.value_or(Waves{});
    const std::string grids =
        fmt::format("{} or {}", formatCount(waves.wholeGridBelow().value_or(0)), formatCount(waves.wholeGridAbove()));
    return {
        "runs " + describe(waves),
        example.inItsTerms(
            fmt::format("A grid of {} blocks fills its waves, as does a grid-stride loop; other tiles can be slower.",
                        grids),
            fmt::format("{} programs fill their waves; other BLOCK sizes can be slower.", grids))};
}

/// The change that adds a block of the same size.
std::optional<Advice> cliffAdviceFor(const LaunchSummary& launch) {
    const auto limits = launch.device ? limitsOf(*launch.device) : std::nullopt;
    if (limits && launch.launch) {
        for (const Advice& advice : adviceFor(*limits, *launch.launch)) {
            if (advice.launch.threads == launch.launch->threads) {
                return advice;
            }
        }
    }
    return std::nullopt;
}

bool isNearCliff(const KernelSummary& kernel, const LaunchSummary& launch) {
    if (!isOwn(kernel) || !launch.isJustPastCliff || launch.blocksPerSmRange || !launch.waves ||
        launch.waves->count() <= 1) {
        return false;
    }
    const Replay* replay = replayOfCode(kernel, launch);
    return replay == nullptr || !supersedes(*replay, cliffAdviceFor(launch).value_or(Advice()));
}

double missingBlockShare(const LaunchSummary& launch) {
    return launch.occupancy ? ratio(1, launch.occupancy->blocksPerSm + 1) : 0;
}

FindingWords nearCliffWords(const Example& example) {
    const Occupancy now = example.launch.occupancy.value_or(Occupancy{});
    const auto advice = cliffAdviceFor(example.launch);
    std::string evidence =
        fmt::format("is at {}, limited by {}.", formatPercent(now.fraction()), limiterNames(now.limiters()));
    if (!advice) {
        return {evidence, std::string(untimedWarning)};
    }
    evidence += fmt::format(" {} would fit with {}{}.", describeGain(*advice), describeChange(*advice),
                            advice->maySpill ? fmt::format(", down from {}", example.figures.registers) : "");
    std::vector<std::string> sentences = costsOf(example.figures, std::span(&*advice, 1), example.kernel.origin);
    if (advice->maySpill) {
        sentences.insert(
            sentences.begin(),
            example.inItsTerms(fmt::format("__launch_bounds__({}, {}) can make it spill, and run slower.",
                                           example.figures.threads.count(), advice->occupancy.blocksPerSm),
                               fmt::format("maxnreg={} can make it spill, and run slower.", advice->launch.registers)));
    }
    sentences.emplace(sentences.begin(), untimedWarning);
    return {evidence, joined(sentences, " ")};
}

bool usesLocalMemory(const KernelSummary& kernel, const LaunchSummary& launch) {
    return isOwn(kernel) && launch.shape.stackBytes.value_or(0) > 0;
}

/// The part of a thread's own data that is on its stack and not in registers.
double stackShare(const LaunchSummary& launch) {
    const std::int64_t stackBytes = launch.shape.stackBytes.value_or(0);
    return ratio(stackBytes, stackBytes + (std::int64_t{4} * launch.shape.registers.value_or(0)));
}

FindingWords localMemoryWords(const Example& example) {
    const int spillBytes = example.launch.compiled ? example.launch.compiled->allSpillBytes().value_or(0) : 0;
    const bool wereCapsTimed = wasTimedWithOther(Input::Registers, example.kernel, example.launch);
    return {fmt::format("has {} of stack per thread{}, which is in device memory.",
                        formatExactBytes(example.launch.shape.stackBytes.value_or(0)),
                        spillBytes > 0 ? fmt::format(" and {} of spill stores", formatExactBytes(spillBytes)) : ""),
            example.inItsTerms(wereCapsTimed ? "Look for local arrays with a run-time index."
                                             : "Look for local arrays with a run-time index, and for a register cap "
                                               "that forces spills. Without the cap, fewer warps may fit.",
                               "With smaller BLOCK sizes or more num_warps a thread holds less, but reuses less too.")};
}

bool hasPartialWarp(const KernelSummary& kernel, const LaunchSummary& launch) {
    return isOwn(kernel) && launch.shape.threads && launch.shape.threads->count() % threadsPerWarp != 0 &&
           !wasTimedWithOther(Input::Threads, kernel, launch);
}

double idleLaneShare(const LaunchSummary& launch) {
    const std::int64_t threads = launch.shape.threads.value_or(1).count();
    return 1 - ratio(threads, roundUp<std::int64_t>(threads, threadsPerWarp));
}

FindingWords partialWarpWords(const Example& example) {
    const std::int64_t threads = example.launch.shape.threads.value_or(1).count();
    const auto lanes = roundUp<std::int64_t>(threads, threadsPerWarp);
    return {fmt::format("has blocks of {}, so {} of their {} lanes do nothing.", formatCount(threads, "thread"),
                        lanes - threads, lanes),
            fmt::format(
                "A multiple of 32, such as {}, leaves none idle, but is wrong if the kernel relies on its block size.",
                lanes)};
}

// clang-format off
constexpr auto rules = std::to_array<Rule>({
    {"cannot_launch", "Cannot launch",            cannotLaunch,    cannotLaunchWords, [](const LaunchSummary&) { return 1.0; }, true},
    {"small_grid",    "Small grids",              hasSmallGrid,    smallGridWords,    idleSmShare},
    {"tail_wave",     "A mostly empty last wave", hasTailWave,     tailWaveWords,     emptyWaveShare},
    {"near_cliff",    "Just past a cliff",        isNearCliff,     nearCliffWords,    missingBlockShare},
    {"local_memory",  "Local memory",             usesLocalMemory, localMemoryWords,  stackShare},
    {"partial_warp",  "Partial warps",            hasPartialWarp,  partialWarpWords,  idleLaneShare},
});
// clang-format on

std::optional<Finding> applyRule(const Rule& rule, ProfileSummary& summary) {
    Finding finding{rule.code, rule.title};
    std::vector<LaunchSummary*> launches;
    double recoverableNs = 0;
    std::pair<const KernelSummary*, const LaunchSummary*> longest;
    for (std::size_t place = 0; place < summary.kernels.size(); ++place) {
        KernelSummary& kernel = summary.kernels[place];
        const std::size_t launchesBefore = launches.size();
        for (LaunchSummary& launch : kernel.launches) {
            if (!rule.applies(kernel, launch)) {
                continue;
            }
            launches.push_back(&launch);
            finding.affectedNs += launch.tally.totalNs;
            recoverableNs += rule.wastedShare(launch) * ratio(launch.tally.totalNs, kernel.tally.totalNs) *
                             static_cast<double>(summary.steps ? kernel.stepNs.value_or(0) : kernel.tally.totalNs);
            if (longest.second == nullptr || launch.tally.totalNs > longest.second->tally.totalNs) {
                longest = {&kernel, &launch};
            }
        }
        if (launches.size() > launchesBefore) {
            finding.kernels.push_back(place);
        }
    }
    if (summary.tally.totalNs > 0) {
        finding.share = ratio(finding.affectedNs, summary.tally.totalNs);
        finding.recoverableNs = std::llround(recoverableNs);
    }
    if (longest.first == nullptr || (finding.share.value_or(1) < leastShare && !rule.stopsTheProgram)) {
        return std::nullopt;
    }
    const FindingWords words = rule.words({summary, *longest.first, *longest.second});
    const std::string time = finding.share ? " take " + formatDuration(finding.affectedNs) : "";
    const auto count = std::ssize(finding.kernels);
    finding.evidence = count == 1 ? fmt::format("{} {}", longest.first->shortName, words.evidence)
                                  : fmt::format("{}{}. For example, {} {}", formatCount(count, "kernel"), time,
                                                longest.first->shortName, words.evidence);
    finding.nextStep = words.nextStep;
    if (!rule.stopsTheProgram && isOwn(*longest.first) && replayOfCode(*longest.first, *longest.second) == nullptr) {
        finding.measureWith = replayCommandFor(longest.first->name);
    }
    for (LaunchSummary* launch : launches) {
        launch->findings.push_back(rule.code);
    }
    return finding;
}

} // namespace

std::vector<Finding> findingsOnLaunches(ProfileSummary& summary) {
    std::vector<Finding> findings;
    for (const Rule& rule : rules) {
        if (auto finding = applyRule(rule, summary)) {
            findings.push_back(std::move(*finding));
        }
    }
    return findings;
}

} // namespace warpfit
