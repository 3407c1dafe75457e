#include "warpfit/formats/occupancy_report.hpp"

#include "warpfit/device/device_text.hpp"
#include "warpfit/formats/analysis_json.hpp"
#include "warpfit/formats/device_name.hpp"
#include "warpfit/formats/results_report.hpp"
#include "warpfit/occupancy/advice.hpp"
#include "warpfit/occupancy/budget.hpp"
#include "warpfit/occupancy/explanation.hpp"
#include "warpfit/occupancy/resource_use.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

using Lines = std::vector<std::string>;

std::string section(std::string_view title, const Lines& lines, Format format) {
    if (lines.empty()) {
        return {};
    }
    const bool markdown = format == Format::Markdown;
    std::string text = markdown ? fmt::format("\n**{}**\n\n", title) : fmt::format("\n{}\n", title);
    for (const std::string& line : lines) {
        text += markdown ? fmt::format("- {}\n", escapeMarkdown(line)) : fmt::format("  {}\n", line);
    }
    return text;
}

std::string summary(const Device& device, const Analysis& analysis, Format format) {
    std::string result = headline(analysis);
    if (format == Format::Markdown) {
        result = fmt::format("**{}**", result);
    }
    if (analysis.occupancy && analysis.canRun() == true) {
        result += fmt::format(" occupancy: {} per SM, limited by {}", describeResidency(*analysis.occupancy),
                              limiterNames(analysis.occupancy->limiters()));
    }
    const std::string subject = fmt::format("{}: {}", labelledName(device), describe(analysis.launch));
    return fmt::format("{}\n\n{}\n", format == Format::Markdown ? escapeMarkdown(subject) : subject, result);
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

std::string prose(const Device& device, const Analysis& analysis, Format format,
                  const OccupancyReportOptions& options) {
    Lines notes;
    for (const Note& note : analysis.notes) {
        notes.push_back(note.message);
    }
    std::string text = summary(device, analysis, format) + section("Notes", notes, format);
    if (!analysis.limits) {
        return text;
    }
    const GpuLimits& limits = *analysis.limits;
    const Launch& launch = analysis.launch;
    if (analysis.canRun() == true) {
        text += '\n' + formatTable(resourceTable(limits, launch), format);
    }
    text += section("Whole GPU", wholeGpuLines(analysis), format);
    text += section("Advice", adviceLines(limits, launch), format);
    if (const auto target = options.targetBlocksPerSm) {
        text += section(fmt::format("Budget for {} per SM", formatCount(*target, "block")),
                        budgetLines(budgetFor(limits, launch, *target)), format);
    }
    if (options.explain) {
        for (const ExplanationSection& part : explain(limits, launch)) {
            text += section(fmt::format("Working: {}", part.title), part.lines, format);
        }
    }
    return text;
}

} // namespace

std::string occupancyReport(const Device& device, const Launch& launch, Format format,
                            const OccupancyReportOptions& options) {
    if (format == Format::Csv) {
        return acrossReport(std::span(&device, 1), launch, format);
    }
    const Analysis analysis = analyze(device, launch);
    return format == Format::Json ? documentText(fullResultJson(device, analysis, options))
                                  : prose(device, analysis, format, options);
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
