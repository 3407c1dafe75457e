#include "warpfit/formats/tuning_report.hpp"

#include "warpfit/device/device_text.hpp"
#include "warpfit/formats/launch_json.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

namespace warpfit {
namespace {

JsonValue stepJson(const Tuning& tuning, const TuningStep& step) {
    const auto attributes = tuning.attributesFor(step);
    return {{"register_cap", orNull(step.registerCap)},
            {"registers", step.kernel.registers},
            {"spill_store_bytes", orNull(step.kernel.allSpillBytes())},
            {"stack_bytes", orNull(step.kernel.stackBytes)},
            {"blocks_per_sm", step.occupancy.blocksPerSm},
            {"occupancy", step.occupancy.fraction()},
            {"best", tuning.best() == &step},
            {"launch_bounds", attributes.empty() ? JsonValue() : JsonValue(attributes.front())},
            {"maxnreg", attributes.empty() ? JsonValue() : JsonValue(attributes.back())}};
}

} // namespace

Table tuningTable(const Tuning& tuning) {
    Table table{{"Cap", "Registers", "Spill bytes", "Blocks", "Occupancy", ""}};
    const auto add = [&](const TuningStep& step) {
        table.rows.push_back({numberCell(step.registerCap, "as written"), numberCell(step.kernel.registers),
                              numberCell(step.kernel.allSpillBytes(), "-"), numberCell(step.occupancy.blocksPerSm),
                              formatPercent(step.occupancy.fraction()), tuning.best() == &step ? "best" : ""});
    };
    add(tuning.asWritten);
    for (const TuningStep& step : tuning.steps) {
        add(step);
    }
    return table;
}

std::string tuningReport(const Device& device, const Tuning& tuning, Format format) {
    const JsonValue asWritten = stepJson(tuning, tuning.asWritten);
    JsonValue steps = JsonValue::array();
    Table flat{memberNames(asWritten), {memberCells(asWritten)}};
    for (const TuningStep& step : tuning.steps) {
        steps.push_back(stepJson(tuning, step));
        flat.rows.push_back(memberCells(steps.back()));
    }
    const Kernel& kernel = tuning.asWritten.kernel;
    if (format == Format::Json) {
        return documentText({{"device", device.name()},
                             {"symbol", kernel.symbol},
                             {"name", kernel.name},
                             {"launch", savedLaunchJson(tuning.launch)},
                             {"as_written", asWritten},
                             {"steps", steps},
                             {"notes", tuning.notes}});
    }
    if (format == Format::Csv) {
        return formatTable(flat, format);
    }
    const auto line = [format](const std::string& text) {
        return (format == Format::Markdown ? escapeMarkdown(text) : singleLine(text)) + '\n';
    };
    std::string text = line(fmt::format("{} on {}, {}", kernel.name, labelledName(device),
                                        inputPhrase(tuning.launch, Input::Threads))) +
                       '\n' + formatTable(tuningTable(tuning), format) + '\n' + line(tuning.conclusion());
    for (const std::string& note : tuning.notes) {
        text += line(note);
    }
    return text;
}

} // namespace warpfit
