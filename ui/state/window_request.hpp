#pragma once

#include "ui/support/theme.hpp"
#include "warpfit/gpu/enumerate.hpp"
#include "warpfit/occupancy/launch_input.hpp"

#include <QSize>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace warpfit::ui {

/// What the command line asks of the window.
struct WindowRequest {
    std::vector<std::filesystem::path> files;
    std::optional<int> liveOrdinal;
    std::optional<Device> device;
    std::vector<Device> comparedDevices;
    std::optional<std::string> page;
    Launch launch;
    std::vector<Input> givenInputs; ///< These win over an opened file's.
    std::optional<QSize> size;
    std::optional<Theme> theme;
    bool usesSettings = true;
    std::function<LiveGpus()> enumerate = [] { return inspectGpus(); };
    DriverLocation location;          ///< For live readings.
    std::filesystem::path cliProgram; ///< By default, the warpfit-cli beside this program.
    bool greetsNewcomer = false;      ///< Nothing is asked, so show the ways in, or a computer's several GPUs.

    [[nodiscard]] bool namesDevice() const { return device || liveOrdinal; }
};

} // namespace warpfit::ui
