#include "app/options/command_line.hpp"
#include "ui/window/run_window.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/workload/device_name.hpp"

#include <fmt/format.h>

namespace {

using namespace warpfit;

constexpr int largestSidePixels = 8192;

QSize parseSize(const std::string& text) {
    const auto sides = split(text, "xX");
    const auto side = [&sides](std::size_t i) { return sides.size() == 2 ? toInteger(sides[i]).value_or(0) : 0; };
    if (std::min(side(0), side(1)) < 1 || std::max(side(0), side(1)) > largestSidePixels) {
        throw InputError(fmt::format("--size: {} is not a size such as 1366x768, of at most {} pixels a side",
                                     inQuotes(text), largestSidePixels));
    }
    return {static_cast<int>(side(0)), static_cast<int>(side(1))};
}

ui::Theme parseTheme(const std::string& text) {
    for (const auto& [name, theme] : {std::pair{"system", ui::Theme::System}, std::pair{"light", ui::Theme::Light},
                                      std::pair{"dark", ui::Theme::Dark}}) {
        if (lowerCase(text) == name) {
            return theme;
        }
    }
    throw InputError(fmt::format("unknown theme {}; choose system, light or dark", inQuotes(text)));
}

ui::WindowRequest requestFrom(const app::Arguments& arguments) {
    ui::WindowRequest request{
        .page = arguments.text("--page"), .launch = arguments.launch(), .givenInputs = arguments.givenInputs()};
    for (const std::string& file : arguments.list("FILE")) {
        request.files.emplace_back(file);
    }
    if (const auto name = arguments.text("--device")) {
        request.liveOrdinal = liveOrdinal(*name);
        request.device = request.liveOrdinal ? std::nullopt : std::optional(namedDevices(*name).devices.front());
    }
    if (const auto size = arguments.text("--size")) {
        request.size = parseSize(*size);
    }
    if (const auto theme = arguments.text("--theme")) {
        request.theme = parseTheme(*theme);
    }
    return request;
}

} // namespace

int main(int argc, char** argv) {
    const app::Command program{
        .name = "warpfit",
        .description = "Explore NVIDIA GPUs and kernel occupancy in a window, with or without a GPU.",
        .footer = "Examples:\n  warpfit --device \"rtx 4090\" --threads 256 --registers 72\n"
                  "  warpfit --device H200 --screenshot occupancy.svg",
        .parameters = {{"FILE", "", "Files to open", app::Parameter::Kind::List},
                       {"--device", "DEVICE",
                        "A live ordinal (0), an architecture (sm_90), a catalog name (H200) or a file"},
                       {"--page", "PAGE", "properties, occupancy, kernels, profile, compare, live or start"},
                       {"--screenshot", "OUT", "Save the window as .png, .svg or .pdf and exit; needs no display"},
                       {"--size", "WxH", "The window's size in pixels"},
                       {"--theme", "THEME", "system, light or dark"}},
        .takesLaunch = true,
        .run = [argv](const app::Arguments& arguments) -> int {
            if (const auto path = arguments.text("--screenshot")) {
                ui::saveScreenshot(requestFrom(arguments), *path, argv[0]);
                return app::Answered;
            }
            return ui::runWindow(requestFrom(arguments), argv[0]);
        }};
    return app::runCommandLine(program, {}, argc, argv);
}
