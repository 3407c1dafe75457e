#pragma once

#include "ui/state/window_request.hpp"

namespace warpfit::ui {

/// Runs the window until it closes. Throws InputError if there is no display.
int runWindow(WindowRequest request, char* programName);

/// Draws the window without a display or settings, once the driver and files have answered, and saves it.
/// Throws what kept the request from being carried out.
void saveScreenshot(WindowRequest request, const std::filesystem::path& path, char* programName);

} // namespace warpfit::ui
