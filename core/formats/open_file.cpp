#include "warpfit/formats/open_file.hpp"

#include "warpfit/formats/ncu_occ.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

constexpr std::int64_t largestTextBytes = 16 * mebibyte;

void addScenarios(OpenedFile& file, ScenarioSet set) {
    file.devices.push_back(set.current.device);
    for (const Scenario& scenario : set.pinned) {
        if (std::ranges::find(file.devices, scenario.device) == file.devices.end()) {
            file.devices.push_back(scenario.device);
        }
    }
    file.scenarios = std::move(set);
}

void readText(OpenedFile& file, std::string_view text) {
    if (contains(text, "\"warpfit-scenarios\"")) {
        addScenarios(file, readScenarioFile(text));
    } else if (contains(text, "\"reg_per_thread\"")) {
        addScenarios(file, {.current = readNcuOcc(text, file.warnings)});
    } else {
        throw InputError(trimmed(text).empty() ? "it is empty" : "it is neither a scenario file nor an .ncu-occ file");
    }
}

} // namespace

OpenedFile openFile(const std::filesystem::path& path) {
    const std::string text = decodeText(readFile(path, largestTextBytes));
    OpenedFile file{.path = path};
    try {
        readText(file, text);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", displayName(path), error.what()));
    }
    return file;
}

} // namespace warpfit
