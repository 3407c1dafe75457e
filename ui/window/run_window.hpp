#pragma once

#include "ui/state/figure_style.hpp"
#include "ui/state/window_request.hpp"

namespace warpfit::ui {

/// Runs the window until it closes. Throws InputError if there is no display.
int runWindow(WindowRequest request, char* programName);

struct FigureRequest {
    std::optional<std::string> name; ///< By default, the page in front.
    FigureStyle style;
};

/// Draws a figure, or else the window, with no display or settings, once the driver and files have answered.
/// Throws what kept the request from being carried out.
void saveScreenshot(WindowRequest request, const std::optional<FigureRequest>& figure,
                    const std::filesystem::path& path, char* programName);

} // namespace warpfit::ui
