#include "warpfit/report/occupancy_report.hpp"

#include "warpfit/device/device_text.hpp"
#include "warpfit/kernel/guidance.hpp"
#include "warpfit/kernel/kernel_fit.hpp"
#include "warpfit/kernel/refusal.hpp"
#include "warpfit/kernel/replay_coverage.hpp"
#include "warpfit/kernel/replay_text.hpp"
#include "warpfit/kernel/triton_terms.hpp"
#include "warpfit/kernel/untimed_advice.hpp"
#include "warpfit/occupancy/explanation.hpp"
#include "warpfit/occupancy/resource_use.hpp"
#include "warpfit/report/analysis_json.hpp"
#include "warpfit/report/replay_parts.hpp"
#include "warpfit/report/replay_report.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/workload/device_name.hpp"
#include "warpfit/workload/kernel_choice.hpp"
#include "warpfit/workload/replay_list.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

using TextLines = std::vector<std::string>;

Paragraph answer(const Analysis& analysis) {
    if (!analysis.occupancy || analysis.canRun() != true) {
        return {{""}, headline(analysis)};
    }
    const Occupancy& room = *analysis.occupancy;
    if (!analysis.reach) {
        return {{fmt::format(" occupancy: {} per SM, limited by {}", describeResidency(room), describeLimit(analysis))},
                headline(analysis)};
    }
    TextLines lines{"", fmt::format("{} occupancy: {} per busy SM, limited by {}", headline(analysis),
                                    describeResidency(analysis), describeLimit(analysis))};
    if (reachedOccupancy(analysis).value_or(room).mostBlocksPerSm() < room.mostBlocksPerSm()) {
        lines.push_back(fmt::format("A larger grid could reach {}: {} per SM, limited by {}", percentText(room),
                                    describeResidency(room), limiterNames(room.limiters())));
    }
    return {lines, describe(*analysis.reach)};
}

Table resourceTable(const GpuLimits& limits, const Launch& launch) {
    const Occupancy occupancy = evaluate(limits, launch);
    Table table{{"Resource", "Allows blocks", "Used", "Reserved", "Lost to rounding", "Unusable", "Free", "Per SM"}};
    for (const ResourceUse& use : resourceUse(limits, launch)) {
        table.rows.push_back({std::string(use.label), numberCell(occupancy.blockLimit(use.limiter), "any"),
                              (use.isUpperBound ? "≤ " : "") + use.amountText(use.used), use.amountText(use.reserved),
                              use.amountText(use.lostToRounding), use.amountText(use.unusable),
                              use.amountText(use.usable()), use.amountText(use.capacity)});
    }
    return table;
}

TextLines adviceLines(const GpuLimits& limits, const Launch& launch, const Kernel* kernel, const Replay* replay) {
    const Guidance guidance = guidanceFor(limits, launch, kernel, nullptr, replay);
    TextLines lines;
    for (const Suggestion& each : guidance.suggestions) {
        lines.push_back(each.sentence + '.');
    }
    lines.insert(lines.end(), guidance.caveats.begin(), guidance.caveats.end());
    lines.push_back(guidance.spillWarning);
    lines.insert(lines.end(), guidance.remarks.begin(), guidance.remarks.end());
    lines.insert(lines.end(), {guidance.whereItWouldFit, guidance.headroom});
    if (!guidance.headroom.empty() && (replay == nullptr || !wasReplayed(*replay))) {
        lines.push_back(describeBestSizes(limits, launch, kernel));
    }
    if (!guidance.caveats.empty()) {
        lines.push_back(howToMeasure(kernel != nullptr ? kernel->name : ""));
    }
    std::erase(lines, "");
    return lines;
}

/// For a launch that the user has changed. Empty if it is the one that ran.
std::string changedLaunchSentence(const Replay& replay, const Launch& asRun, const Launch& launch,
                                  const Device& device) {
    std::string whyNot;
    const auto change = changeBetween(replay, asRun, launch, device, whyNot);
    if (change == VariantChange()) {
        return {};
    }
    return change && replay.find(*change) != nullptr
               ? fmt::format("The launch that you set is the row \"{}\".", changeText(*change))
               : "The launch that you set was not timed.";
}

/// Empty without a replay.
Prose measuredBlocks(const Device& device, const Launch& launch, const OccupancyReportOptions& options) {
    const KernelRun* run = options.run.get();
    const Replay* replay = replayOn(run, device);
    if (replay == nullptr) {
        if (run == nullptr || !run->replay || !run->gpu || !wasReplayed(*run->replay)) {
            return {};
        }
        return {Paragraph{{fmt::format("It was replayed on {}, and those times hold only there.", run->gpu->name())}}};
    }
    if (!wasReplayed(*replay)) {
        return {Paragraph{{replayHeadline(*replay)}}};
    }
    TextLines closing;
    if (options.kernel) {
        closing.push_back(changedLaunchSentence(*replay, launchOf(*options.kernel, {}, run), launch, device));
    }
    closing.insert(closing.end(), replay->notes.begin(), replay->notes.end());
    closing.emplace_back(replayTableLegend);
    std::erase(closing, "");
    return {replayAnswer("Measured", *replay), rowsOf(replayTable(*replay)), Paragraph{closing}};
}

TextLines wholeGpuLines(const Analysis& analysis) {
    TextLines lines;
    if (analysis.canRun() != true) {
        return lines;
    }
    if (analysis.clusters) {
        lines.push_back(describe(*analysis.clusters));
    }
    if (const auto& waves = analysis.waves) {
        lines.push_back(describe(*waves));
        if (const auto below = waves->wholeGridBelow(); below != waves->gridBlocks) {
            lines.push_back(fmt::format("Whole waves: a grid of {}{}.", below ? formatCount(*below) + " or " : "",
                                        formatCount(waves->wholeGridAbove())));
        }
    }
    if (!lines.empty() && analysis.largestCooperativeGrid) {
        lines.push_back(fmt::format("A cooperative launch can have at most {}.",
                                    formatCount(*analysis.largestCooperativeGrid, "block")));
    }
    return lines;
}

TextLines budgetLines(const Budget& budget, const Launch& launch, const Kernel* kernel) {
    TextLines lines = describe(budget);
    if (const auto setting = budgetSetting(budget, launch, kernel)) {
        lines.push_back(*setting);
    }
    return lines;
}

constexpr std::size_t longestHeadingNameBytes = 300;

Prose prose(const Device& device, const Analysis& analysis, const OccupancyReportOptions& options) {
    Paragraph subject{{fmt::format("{}: {}", labelledName(device), describe(analysis.launch))}};
    const Kernel* kernel = options.kernel ? &*options.kernel : nullptr;
    List notes{"Notes"};
    std::ranges::transform(notesToTell(analysis, kernel), std::back_inserter(notes.items), &Note::message);
    if (kernel != nullptr) {
        subject.lines.insert(subject.lines.begin(),
                             shortened(kernel->name, longestHeadingNameBytes) + compiledOptionsPhrase(*kernel));
        std::ranges::move(remarksOn(*kernel, options.run.get()), std::back_inserter(notes.items));
        // On a device that refuses it too, the notes and advice have said this.
        if (analysis.canRun() == false) {
            std::erase(notes.items, explainRefusal(*kernel));
        }
    }
    Prose blocks = measuredBlocks(device, analysis.launch, options);
    blocks.emplace(blocks.begin(), std::move(subject));
    blocks.insert(blocks.end(), {answer(analysis), notes});
    if (!analysis.limits) {
        return blocks;
    }
    const GpuLimits& limits = *analysis.limits;
    const Launch& launch = analysis.launch;
    if (analysis.canRun() == true) {
        blocks.emplace_back(rowsOf(resourceTable(limits, launch)));
    }
    blocks.emplace_back(List{"Whole GPU", wholeGpuLines(analysis)});
    blocks.emplace_back(
        List{"What would fit (not timed)", adviceLines(limits, launch, kernel, replayOn(options.run.get(), device))});
    if (const auto target = options.targetBlocksPerSm) {
        blocks.emplace_back(List{fmt::format("Budget for {} per SM", formatCount(*target, "block")),
                                 budgetLines(budgetFor(limits, launch, *target), launch, kernel)});
    }
    if (options.explain) {
        for (const ExplanationSection& part : explain(limits, launch)) {
            blocks.emplace_back(List{"Working: " + part.title, part.lines});
        }
    }
    return blocks;
}

} // namespace

Report occupancyReport(const Device& device, const Launch& launch, const OccupancyReportOptions& options) {
    const Analysis analysis = analyze(device, launch);
    return {[=](Medium) { return prose(device, analysis, options); },
            [=] { return acrossRecords(std::span(&device, 1), launch); },
            [=] { return JsonDocument{fullResultJson(device, analysis, options)}; }};
}

Report occupancyReport(const ChosenKernel& chosen, OccupancyReportOptions options) {
    options.kernel = chosen.kernel;
    options.run = chosen.run;
    const Report report = occupancyReport(chosen.device, chosen.launch, options);
    return chosen.missing.empty() ? report : withMissing(report, chosen.missing);
}

std::string occupancyCommand(const Device& device, const Launch& launch) {
    Launch shown = launch;
    if (const auto limits = limitsOf(device); limits && device.source() == DeviceSource::File) {
        shown.multiprocessors = limits->multiprocessorsFor(launch);
    }
    std::string command = fmt::format("warpfit-cli occupancy --device {} --threads {} --registers {}",
                                      shellWord(commandLineName(device)), launch.threads.toString(), launch.registers);
    for (const Input input : differingInputs(shown, {.threads = launch.threads, .registers = launch.registers})) {
        command += fmt::format(" {} {}", infoOf(input).option, inputText(shown, input));
    }
    return command;
}

} // namespace warpfit
