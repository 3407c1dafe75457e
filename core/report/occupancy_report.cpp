#include "warpfit/report/occupancy_report.hpp"

#include "warpfit/device/device_text.hpp"
#include "warpfit/occupancy/advice.hpp"
#include "warpfit/occupancy/budget.hpp"
#include "warpfit/occupancy/explanation.hpp"
#include "warpfit/occupancy/resource_use.hpp"
#include "warpfit/read/device_name.hpp"
#include "warpfit/report/analysis_json.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

using Lines = std::vector<std::string>;

Paragraph answer(const Analysis& analysis) {
    if (!analysis.occupancy || analysis.canRun() != true) {
        return {{""}, headline(analysis)};
    }
    const Occupancy& room = *analysis.occupancy;
    if (!analysis.reach) {
        return {{fmt::format(" occupancy: {} per SM, limited by {}", describeResidency(room), describeLimit(analysis))},
                headline(analysis)};
    }
    Lines lines{"", fmt::format("{} occupancy: {} per busy SM, limited by {}", headline(analysis),
                                describeResidency(analysis), describeLimit(analysis))};
    if (analysis.reach->blocksPerBusySm < room.blocksPerSm) {
        lines.push_back(fmt::format("A larger grid could reach {}: {} per SM, limited by {}",
                                    formatPercent(room.fraction()), describeResidency(room),
                                    limiterNames(room.limiters())));
    }
    return {lines, describe(*analysis.reach)};
}

Table resourceTable(const GpuLimits& limits, const Launch& launch) {
    const Occupancy occupancy = evaluate(limits, launch);
    Table table{{"Resource", "Allows blocks", "Used", "Reserved", "Lost to rounding", "Free", "Per SM"}};
    for (const ResourceUse& use : resourceUse(limits, launch)) {
        table.rows.push_back({std::string(use.label), numberCell(occupancy.blockLimit(use.limiter), "any"),
                              use.amountText(use.used), use.amountText(use.reserved),
                              use.amountText(use.lostToRounding), use.amountText(use.free()),
                              use.amountText(use.capacity)});
    }
    return table;
}

Lines adviceLines(const GpuLimits& limits, const Launch& launch) {
    if (const auto waves = wavesOf(limits, launch); waves && waves->count() == 1) {
        return {"The whole grid is resident at once, so only more blocks or more work can fill more of the GPU."};
    }
    Lines lines;
    const std::vector<Advice> advice = adviceFor(limits, launch);
    lines.reserve(advice.size());
    for (const Advice& each : advice) {
        lines.push_back(describe(each) + '.');
    }
    if (std::ranges::any_of(advice, &Advice::maySpill)) {
        lines.emplace_back(spillWarning);
    }
    if (const auto headroom = headroomOf(limits, launch)) {
        lines.push_back(describe(*headroom, launch));
    }
    lines.push_back(describe(bestBlockSizes(limits, launch)));
    return lines;
}

Lines wholeGpuLines(const Analysis& analysis) {
    Lines lines;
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

Lines budgetLines(const Budget& budget) {
    Lines lines = describe(budget);
    if (budget.launchBounds) {
        lines.push_back(*budget.launchBounds);
    }
    return lines;
}

Prose prose(const Device& device, const Analysis& analysis, const OccupancyReportOptions& options) {
    List notes{"Notes"};
    std::ranges::transform(analysis.notes, std::back_inserter(notes.items), &Note::message);
    Prose blocks{Paragraph{{fmt::format("{}: {}", labelledName(device), describe(analysis.launch))}}, answer(analysis),
                 notes};
    if (!analysis.limits) {
        return blocks;
    }
    const GpuLimits& limits = *analysis.limits;
    const Launch& launch = analysis.launch;
    if (analysis.canRun() == true) {
        blocks.emplace_back(rowsOf(resourceTable(limits, launch)));
    }
    blocks.emplace_back(List{"Whole GPU", wholeGpuLines(analysis)});
    blocks.emplace_back(List{"Advice", adviceLines(limits, launch)});
    if (const auto target = options.targetBlocksPerSm) {
        blocks.emplace_back(List{fmt::format("Budget for {} per SM", formatCount(*target, "block")),
                                 budgetLines(budgetFor(limits, launch, *target))});
    }
    if (options.explain) {
        for (const ExplanationSection& part : explain(limits, launch)) {
            blocks.emplace_back(List{"Working: " + part.title, part.lines});
        }
    }
    return blocks;
}

} // namespace

std::string occupancyReport(const Device& device, const Launch& launch, Format format,
                            const OccupancyReportOptions& options) {
    const Analysis analysis = analyze(device, launch);
    return reportText({[&](Medium) { return prose(device, analysis, options); },
                       [&] { return acrossRecords(std::span(&device, 1), launch); },
                       [&] { return JsonDocument{fullResultJson(device, analysis, options)}; }},
                      format);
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
