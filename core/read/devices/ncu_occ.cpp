#include "warpfit/device/catalog.hpp"
#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/read/readers.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/json_reader.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

namespace warpfit {
namespace {

/// A setting that has no counterpart here gets a warning.
Scenario scenarioIn(const JsonValue& document, const std::string& name, Sink& sink) {
    Scenario scenario{.device = catalogDevice(textMember(document, "compute_capability"))};
    const auto read = [&](const std::string& key, Input input) {
        const std::int64_t value = integerMember(document, key);
        try {
            setInput(scenario.launch, input, value);
        } catch (const InputError& error) {
            throw InputError(fmt::format("\"{}\": {}", key, error.what()));
        }
    };
    read("threads_per_block", Input::Threads);
    read("reg_per_thread", Input::Registers);
    read("smem_per_block", Input::DynamicShared);
    if (document.contains("block_barriers")) {
        read("block_barriers", Input::Barriers);
    }
    const auto limits = limitsOf(scenario.device);
    if (limits && document.contains("smem_size_config")) {
        const std::int64_t bytes = integerMember(document, "smem_size_config");
        const auto percent = carveoutSelecting(*limits, bytes);
        if (!percent) {
            sink.warn(name, fmt::format("no carve-out on {} gives {} bytes of shared memory, so the largest is used",
                                        scenario.device.name(), bytes));
        } else if (*percent < 100) {
            scenario.launch.carveoutPercent = percent;
        }
    }
    return scenario;
}

} // namespace

bool hasNcuOcc(std::string_view head) {
    return contains(head, "\"reg_per_thread\"");
}

void readNcuOcc(const InputFile& input, Sink& sink) {
    if (input.isChosen) {
        forEachJsonObject(input.lines(), {.key = "reg_per_thread"}, [&](const JsonValue& document) {
            sink.addScenarios({.current = scenarioIn(document, input.name, sink)});
        });
    }
}

} // namespace warpfit
