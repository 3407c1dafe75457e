#include "warpfit/report/tuning_report.hpp"

#include "warpfit/device/device_text.hpp"
#include "warpfit/documents/launch_json.hpp"
#include "warpfit/kernel/untimed_advice.hpp"
#include "warpfit/occupancy/analysis.hpp"
#include "warpfit/report/json_rows.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

JsonValue stepJson(const Tuning& tuning, const TuningStep& step) {
    const auto attributes = tuning.attributesFor(step);
    const auto attribute = [&attributes](std::string_view part) {
        const auto found = std::ranges::find_if(attributes, [part](const auto& text) { return contains(text, part); });
        return found == attributes.end() ? JsonValue() : JsonValue(*found);
    };
    return {{"register_cap", orNull(step.registerCap)},
            {"registers", step.kernel.registers},
            {"spill_store_bytes", orNull(step.kernel.allSpillBytes())},
            {"stack_bytes", orNull(step.kernel.stackBytes)},
            {"blocks_per_sm", step.occupancy.blocksPerSm},
            {"occupancy", step.occupancy.fraction()},
            {"best", tuning.best() == &step},
            {"launch_bounds", attribute("launch_bounds")},
            {"maxnreg", attribute("maxnreg")},
            {"nvcc_flag", attribute("-maxrregcount")}};
}

} // namespace

std::string tunedLaunchPhrase(const Tuning& tuning) {
    const Launch& launch = tuning.launch;
    std::string text = tuning.asWritten.kernel.isTriton && launch.threads.count() % threadsPerWarp == 0
                           ? formatCount(launch.threads.count() / threadsPerWarp, "warp")
                           : inputPhrase(launch, Input::Threads);
    if (launch.dynamicSharedBytes > 0) {
        text += ", " + inputPhrase(launch, Input::DynamicShared);
    }
    return text;
}

std::string compilerSentence(const Tuning& tuning) {
    return fmt::format("Compiled with {} for {}.", tuning.compiler,
                       tuning.asWritten.kernel.target.value_or(Target{}).toString());
}

Table tuningTable(const Tuning& tuning) {
    Table table{{"Cap", "Registers", "Spill bytes", "Blocks", "Occupancy", ""}};
    const auto add = [&](const TuningStep& step) {
        table.rows.push_back({numberCell(step.registerCap, "as written"), numberCell(step.kernel.registers),
                              numberCell(step.kernel.allSpillBytes(), "-"), numberCell(step.occupancy.blocksPerSm),
                              percentText(step.occupancy), tuning.best() == &step ? "most without spills" : ""});
    };
    add(tuning.asWritten);
    for (const TuningStep& step : tuning.steps) {
        add(step);
    }
    return table;
}

Report tuningReport(const Device& device, Tuning tuning) {
    const auto kept = std::make_shared<const Tuning>(std::move(tuning));
    const auto stepAt = [kept](std::size_t i) { return stepJson(*kept, kept->steps[i]); };
    const auto prose = [kept, device](Medium) {
        Paragraph closing{kept->notes};
        if (!kept->compiler.empty()) {
            closing.lines.insert(closing.lines.begin(), compilerSentence(*kept));
        }
        closing.lines.insert(
            closing.lines.begin(),
            {kept->conclusion(), fmt::format("{} {}", untimedWarning, howToMeasure(kept->asWritten.kernel.name))});
        return Prose{Paragraph{{fmt::format("{} on {}, {}", kept->asWritten.kernel.name, labelledName(device),
                                            tunedLaunchPhrase(*kept))}},
                     rowsOf(tuningTable(*kept)), closing};
    };
    const JsonValue asWritten = stepJson(*kept, kept->asWritten);
    const auto records = [=] {
        return rowsOf(asWritten, kept->steps.size() + 1,
                      [=](std::size_t i) { return i == 0 ? asWritten : stepAt(i - 1); });
    };
    const auto json = [=] {
        const Kernel& kernel = kept->asWritten.kernel;
        return JsonDocument{JsonValue{{"device", device.name()},
                                      {"symbol", kernel.symbol},
                                      {"name", kernel.name},
                                      {"launch", savedLaunchJson(kept->launch)},
                                      {"as_written", asWritten},
                                      {"notes", kept->notes},
                                      {"compiler", kept->compiler},
                                      {"architecture", orNull(kernel.target, &Target::toString)}},
                            {{"steps", kept->steps.size(), stepAt}}};
    };
    return {prose, records, json};
}

} // namespace warpfit
