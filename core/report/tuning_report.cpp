#include "warpfit/report/tuning_report.hpp"

#include "warpfit/device/device_text.hpp"
#include "warpfit/documents/launch_json.hpp"
#include "warpfit/report/report.hpp"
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
    const Kernel& kernel = tuning.asWritten.kernel;
    const auto stepAt = [&tuning](std::size_t i) { return stepJson(tuning, tuning.steps[i]); };
    const auto prose = [&](Medium) {
        Paragraph closing{tuning.notes};
        closing.lines.insert(closing.lines.begin(), tuning.conclusion());
        return Prose{Paragraph{{fmt::format("{} on {}, {}", kernel.name, labelledName(device),
                                            inputPhrase(tuning.launch, Input::Threads))}},
                     rowsOf(tuningTable(tuning)), closing};
    };
    const JsonValue asWritten = stepJson(tuning, tuning.asWritten);
    const auto records = [&] {
        return rowsOf(asWritten, tuning.steps.size() + 1,
                      [&](std::size_t i) { return i == 0 ? asWritten : stepAt(i - 1); });
    };
    const auto json = [&] {
        return JsonDocument{JsonValue{{"device", device.name()},
                                      {"symbol", kernel.symbol},
                                      {"name", kernel.name},
                                      {"launch", savedLaunchJson(tuning.launch)},
                                      {"as_written", asWritten},
                                      {"notes", tuning.notes}},
                            {{"steps", tuning.steps.size(), stepAt}}};
    };
    return reportText({prose, records, json}, format);
}

} // namespace warpfit
