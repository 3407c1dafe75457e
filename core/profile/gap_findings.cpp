#include "warpfit/profile/findings.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/profile/step_text.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace warpfit {
namespace {

/// One cause's idle time, with the place that has most of it.
struct IdleTime {
    const ProfileSummary& summary;
    const JudgedStep& step;
    std::int64_t ns = 0;
    StepIdle main;
    bool isPytorch = ranPytorch(summary);

    [[nodiscard]] std::string amount() const { return formatDuration(step.perStep(ns)) + perStepWords(summary); }
    /// " Most of it follows aten::item, in step (train.py:12), 400 times a step."
    [[nodiscard]] std::string place(std::string_view verb) const {
        const std::string site = siteText(main.site);
        const double times = static_cast<double>(main.count) / static_cast<double>(step.profile().count);
        if (site.empty()) {
            return {};
        }
        return fmt::format(" {} {} {}{}.", 2 * main.ns > ns ? "Most of it" : "The largest part", verb, site,
                           times >= 1.5 ? fmt::format(", {} times{}", callsText(times), perStepWords(summary)) : "");
    }
};

FindingWords hostWaitWords(const IdleTime& idle) {
    const bool isItem = containsAny(idle.main.site.operatorName, {"item", "_local_scalar", "is_nonzero"});
    return {fmt::format("The CPU waits for the GPU, which then has nothing to compute for {}.{}{}", idle.amount(),
                        idle.place("follows"),
                        isItem ? " That is .item(), or a tensor used as a Python number or condition." : ""),
            idle.isPytorch
                ? "Keep .item(), .cpu(), print() and tests of tensors out of the step: gather the values on the GPU, "
                  "and read them in one call every so often. Upload from pinned memory with non_blocking=True."
                : "Synchronise less often: queue more work before each wait, use cudaMemcpyAsync with pinned memory, "
                  "and keep decisions on the GPU."};
}

FindingWords launchRateWords(const IdleTime& idle) {
    std::int64_t calls = 0;
    std::int64_t ns = 0;
    for (const JudgedStep::Row& row : idle.step.rows()) {
        const bool computes = row.work->kind != KernelKind::Communication;
        calls += computes ? row.work->calls : 0;
        ns += computes ? row.work->ns : 0;
    }
    return {fmt::format("The CPU launches more slowly than the GPU works, which leaves it idle for {}. Its {} run for "
                        "{} on average.",
                        idle.amount(), launchesText(idle.step.perStep(static_cast<double>(calls))),
                        formatDuration(ns / std::max<std::int64_t>(1, calls))),
            idle.isPytorch
                ? "Launch less often: try torch.compile(mode=\"reduce-overhead\"), a CUDA graph or a larger batch."
                : "Launch less often: try a CUDA graph, fused kernels or more work in each launch."};
}

FindingWords loadingWords(const IdleTime& idle) {
    const std::string& loader = idle.main.site.operatorName;
    return {fmt::format("The GPU waits for data for {}.{}", idle.amount(),
                        loader.empty() ? " These pauses end in an upload, so the CPU was probably preparing it."
                                       : idle.place("is in")),
            !idle.isPytorch ? "Prepare the next input on another thread while the GPU works."
            : loader == "DataLoader"
                ? "The workers do not keep up: raise num_workers, set persistent_workers=True, or make each sample "
                  "cheaper to load."
                : "Load in the background: use a DataLoader with num_workers of 4 or more and pin_memory=True."};
}

FindingWords allocationWords(const IdleTime& idle) {
    return {
        fmt::format("Allocating and freeing memory leaves the GPU idle for {}.{}", idle.amount(), idle.place("is in")),
        idle.isPytorch ? "Keep torch.cuda.empty_cache() out of the step. If shapes vary or memory is nearly full, set "
                         "PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True."
                       : "Allocate once, before the loop, or use cudaMallocAsync."};
}

FindingWords compilingWords(const IdleTime& idle) {
    return {fmt::format("Compiling or loading code leaves the GPU idle for {}.{}", idle.amount(), idle.place("is in")),
            idle.isPytorch
                ? "Profile after warm-up. If it goes on, TORCH_LOGS=recompiles says why; torch.compile(dynamic=True) "
                  "or padding helps with changing shapes."
                : "Profile after warm-up, and load each module once."};
}

FindingWords otherIdleWords(const IdleTime& idle) {
    if (idle.main.site.operatorName == queuedBehindOthers) {
        return {
            fmt::format("The GPU is idle for {}, largely with work queued that cannot start yet.", idle.amount()),
            "That work waits for something that this profile lacks, on another stream, process or GPU. Open the other "
            "ranks' files with it, and check that nothing else uses this GPU."};
    }
    const std::string place = idle.place("is in");
    return {fmt::format("The GPU is idle for {}, in long pauses that no wait, loader or allocation explains.{}",
                        idle.amount(), place),
            fmt::format("Move that work of the CPU out of the step, or onto another thread.{}",
                        !idle.main.site.source.empty() ? ""
                        : idle.isPytorch               ? " A PyTorch trace with with_stack=True names the function."
                                                       : " NVTX ranges under nsys name it.")};
}

struct IdleRule {
    IdleCause cause;
    std::string_view title;
    FindingWords (*words)(const IdleTime&);
};

// clang-format off
constexpr auto idleRules = std::to_array<IdleRule>({
    {IdleCause::HostWait,    "Idle after waits",       hostWaitWords},
    {IdleCause::LaunchRate,  "Idle between launches",  launchRateWords},
    {IdleCause::DataLoading, "Idle while data loads",  loadingWords},
    {IdleCause::Allocation,  "Idle while allocating",  allocationWords},
    {IdleCause::Compiling,   "Idle while compiling",   compilingWords},
    {IdleCause::Other,       "Idle during other work", otherIdleWords},
});
// clang-format on

Finding gapFinding(std::string_view code, std::string_view title, std::int64_t ns, const JudgedStep& step,
                   FindingWords words) {
    const std::int64_t elapsedNs = std::max<std::int64_t>(1, step.profile().time.elapsedNs());
    ns = std::min(ns, elapsedNs);
    return {.code = code,
            .title = title,
            .affectedNs = ns,
            .share = static_cast<double>(ns) / static_cast<double>(elapsedNs),
            .evidence = std::move(words.evidence),
            .nextStep = std::move(words.nextStep),
            .recoverableNs = step.perStep(ns)};
}

Finding idleFinding(const IdleRule& rule, const ProfileSummary& summary, const JudgedStep& step,
                    const std::vector<bool>& claimed) {
    IdleTime idle{summary, step};
    std::map<CallSite, StepIdle> bySite;
    for (const StepIdle& row : step.profile().idle) {
        if (row.cause == rule.cause) {
            StepIdle& sum = bySite.try_emplace(row.site, StepIdle{row.cause, row.site}).first->second;
            sum.count += row.count;
            sum.ns += row.ns;
            idle.ns += row.ns;
            idle.main = sum.ns > idle.main.ns ? sum : idle.main;
        }
    }
    for (std::size_t i = 0; i < claimed.size() && rule.cause == IdleCause::LaunchRate; ++i) {
        // The optimizer's finding has its own gaps.
        const StepWork& work = *step.rows()[i].work;
        idle.ns -= claimed[i] && work.pattern == WorkPattern::UnfusedOptimizer ? work.launchIdleNs : 0;
    }
    idle.ns += rule.cause == IdleCause::HostWait && idle.ns > 0 ? step.profile().readbacksNs : 0;
    Finding finding = gapFinding("gpu_idle", rule.title, idle.ns, step, rule.words(idle));
    finding.cause = rule.cause;
    return finding;
}

Finding copyFinding(const ProfileSummary& summary, const JudgedStep& step) {
    const std::vector<StepCopies>& copies = step.profile().copies;
    std::int64_t ns = 0;
    for (const StepCopies& row : copies) {
        ns += row.exposedNs;
    }
    const StepCopies main = copies.empty() ? StepCopies() : std::ranges::max(copies, {}, &StepCopies::exposedNs);
    const bool isUpload = main.kind == CopyKind::Upload || main.kind == CopyKind::PageableUpload;
    const bool isPageable = main.kind == CopyKind::PageableUpload || main.kind == CopyKind::PageableDownload;
    const std::string site = siteText(main.site);
    const std::string rate =
        main.bytes > 0 && main.ns > 0
            ? fmt::format(" {}{} at {} GB/s", formatBytes(step.perStep(main.bytes)), perStepWords(summary),
                          formatDecimal(static_cast<double>(main.bytes) / static_cast<double>(main.ns), 1))
            : " data";
    const std::string evidence =
        fmt::format("No kernel runs during {} of copies{}. The largest part moves{} {} {} memory{}.",
                    formatDuration(step.perStep(ns)), perStepWords(summary), rate, isUpload ? "from" : "to",
                    isPageable ? "pageable" : "pinned", site.empty() ? "" : ", in " + site);
    std::string pinning;
    if (isPageable) {
        pinning = ranPytorch(summary) ? "Pin the host's tensor (pin_memory=True) and copy with non_blocking=True. "
                                      : "Pin the host's buffer with cudaMallocHost, and use cudaMemcpyAsync. ";
    }
    return gapFinding(
        "slow_copy", "Copies that nothing overlaps", ns, step,
        {evidence, pinning + "Copy on a second stream, so that kernels run meanwhile. Or copy less: keep the data on "
                             "the GPU, or send it in a smaller type."});
}

Finding communicationFinding(const ProfileSummary& summary, const StepSummary& steps, const JudgedStep& step) {
    std::int64_t ns = step.profile().time.communicationNs;
    FindingWords words{
        fmt::format("Collectives run for {}{} with no other kernel beside them.", formatDuration(step.perStep(ns)),
                    perStepWords(summary)),
        "Overlap them with compute, as with smaller DDP buckets or FSDP's prefetching, or send less: bf16 "
        "gradients, or no_sync() while accumulating."};
    if (summary.gpus.size() == 1) {
        words.nextStep +=
            " They include waiting for other ranks: open all ranks' files together to see which one is late.";
    } else if (steps.isWaitedFor) {
        std::vector<std::int64_t> othersNs;
        for (const ProfiledGpu& gpu : summary.gpus) {
            if (gpu.steps && &gpu != &summary.gpus[steps.gpu]) {
                othersNs.push_back(gpu.steps->time.communicationNs / gpu.steps->count);
            }
        }
        std::ranges::sort(othersNs);
        if (const std::int64_t usualNs = othersNs.at(othersNs.size() / 2); usualNs > steps.time.communicationNs) {
            const std::string late = gpuLabel(summary, steps.gpu);
            ns = std::min(usualNs, steps.time.elapsedNs()) * steps.count;
            words = {fmt::format("The others wait for {}: their collectives run alone for {}{}, and its own for {}.",
                                 late, formatDuration(usualNs), perStepWords(summary),
                                 formatDuration(steps.time.communicationNs)),
                     fmt::format(
                         "Find what delays {}, whose step is the one shown: more work, slower loading or a slower GPU.",
                         late)};
        }
    }
    Finding finding = gapFinding("exposed_communication", "Exposed communication", ns, step, words);
    for (std::size_t place = 0; place < summary.kernels.size(); ++place) {
        if (summary.kernels[place].kind == KernelKind::Communication) {
            finding.kernels.push_back(place);
        }
    }
    return finding;
}

} // namespace

std::vector<Finding> findingsOnGaps(const ProfileSummary& summary, const JudgedStep& step,
                                    const std::vector<bool>& claimed) {
    constexpr std::int64_t fewestCallsForIdle = 10;
    if (!summary.steps || summary.mayLackGraphs) {
        return {};
    }
    std::vector<Finding> findings{copyFinding(summary, step), communicationFinding(summary, *summary.steps, step)};
    if (summary.tally.calls >= fewestCallsForIdle || summary.steps->source == StepSource::Marked) {
        for (const IdleRule& rule : idleRules) {
            findings.push_back(idleFinding(rule, summary, step, claimed));
        }
    }
    std::erase_if(findings, [](const Finding& finding) { return finding.share < leastStepShare; });
    return findings;
}

} // namespace warpfit
