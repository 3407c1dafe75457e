#pragma once

#include "warpfit/formats/scenario_file.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace warpfit {

/// What a file turned out to hold.
struct OpenedFile {
    std::filesystem::path path;
    std::vector<Device> devices;
    std::optional<ScenarioSet> scenarios;
    std::vector<std::string> warnings;
};

/// Opens any file that Warpfit reads, recognised by its content; "-" is standard input.
/// Throws InputError, which names the file.
OpenedFile openFile(const std::filesystem::path& path);

} // namespace warpfit
