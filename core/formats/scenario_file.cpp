#include "warpfit/formats/scenario_file.hpp"

#include "warpfit/device/catalog.hpp"
#include "warpfit/formats/device_json.hpp"
#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

constexpr int formatVersion = 1;

JsonValue scenarioJson(const Scenario& scenario) {
    JsonValue launch = JsonValue::object();
    for (const InputInfo& info : launchInputs()) {
        if (const auto value = inputValue(scenario.launch, info.input)) {
            launch[std::string(info.key)] = value->isFlat() ? JsonValue(value->x) : JsonValue(value->toString());
        }
    }
    // Catalog entries go by name, so that a corrected figure reaches old files.
    const DeviceSource source = scenario.device.source();
    const bool named = source == DeviceSource::Catalog || source == DeviceSource::Architecture;
    return {{"name", scenario.name},
            {"device", named ? JsonValue(scenario.device.name()) : savedDeviceJson(scenario.device)},
            {"launch", std::move(launch)}};
}

Launch readLaunch(const JsonValue& json) {
    Launch launch;
    for (const auto& [key, value] : json.items()) {
        try {
            const auto info = std::ranges::find(launchInputs(), key, &InputInfo::key);
            if (info == launchInputs().end()) {
                throw InputError("no such input");
            }
            if (!value.is_null()) {
                parseInput(launch, info->input, value.is_string() ? value.get<std::string>() : compactText(value));
            }
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}", inQuotes(key), error.what()));
        }
    }
    return launch;
}

Scenario readScenario(const JsonValue& json) {
    const Launch launch = readLaunch(requiredMember(json, "launch", JsonValue::value_t::object));
    const bool named = json.value("device", JsonValue()).is_string();
    return {json.contains("name") ? textMember(json, "name") : std::string(),
            named ? catalogDevice(textMember(json, "device"))
                  : readSavedDevice(requiredMember(json, "device", JsonValue::value_t::object)),
            launch};
}

} // namespace

std::string writeScenarioFile(const ScenarioSet& set) {
    JsonValue pinned = JsonValue::array();
    for (const Scenario& scenario : set.pinned) {
        pinned.push_back(scenarioJson(scenario));
    }
    return documentText({{"format", "warpfit-scenarios"},
                         {"format_version", formatVersion},
                         {"current", scenarioJson(set.current)},
                         {"pinned", std::move(pinned)}});
}

ScenarioSet readScenarioFile(std::string_view text) {
    const JsonValue document = parseJson(text);
    checkFormatVersion(document, formatVersion);
    ScenarioSet set{.current = readScenario(requiredMember(document, "current", JsonValue::value_t::object))};
    const JsonValue& pinned = requiredMember(document, "pinned", JsonValue::value_t::array);
    if (pinned.size() > mostPinnedScenarios) {
        throw InputError(
            fmt::format("it has {} pinned scenarios, and the limit is {}", pinned.size(), mostPinnedScenarios));
    }
    for (const JsonValue& scenario : pinned) {
        set.pinned.push_back(readScenario(scenario));
    }
    return set;
}

} // namespace warpfit
