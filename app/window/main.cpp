#include "app/options/command_line.hpp"
#include "ui/window/run_window.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/workload/device_name.hpp"

#include <fmt/format.h>

namespace {

using namespace warpfit;

constexpr int largestSidePixels = ui::FigureStyle::largestSidePixels;

QSize parseSize(const std::string& text) {
    const auto sides = split(text, "xX");
    const auto side = [&sides](std::size_t i) { return sides.size() == 2 ? toInteger(sides[i]).value_or(0) : 0; };
    if (std::min(side(0), side(1)) < 1 || std::max(side(0), side(1)) > largestSidePixels) {
        throw InputError(
            fmt::format("--size: {} is not slide, column or a size such as 1366x768, of at most {} pixels a side",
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

std::optional<ui::FigureStyle::Size> paperNamed(const app::Arguments& arguments) {
    const std::string size = lowerCase(arguments.text("--size").value_or(""));
    if (size != "slide" && size != "column") {
        return std::nullopt;
    }
    return size == "slide" ? ui::FigureStyle::Size::Slide : ui::FigureStyle::Size::Column;
}

/// Absent unless an option asks for a figure.
std::optional<ui::FigureRequest> figureFrom(const app::Arguments& arguments) {
    const auto paper = paperNamed(arguments);
    if (!paper && std::ranges::none_of(std::array{"--figure", "--transparent", "--title", "--caption", "--text-size"},
                                       [&arguments](const char* name) { return arguments.has(name); })) {
        return std::nullopt;
    }
    if (!arguments.has("--screenshot")) {
        throw InputError("a figure needs --screenshot OUT to be saved to");
    }
    ui::FigureStyle style{.size = paper.value_or(ui::FigureStyle::Size::Slide),
                          .isDark = parseTheme(arguments.text("--theme").value_or("light")) == ui::Theme::Dark,
                          .isTransparent = arguments.has("--transparent"),
                          .textPoints = arguments.number("--text-size", ui::FigureStyle::leastTextPoints,
                                                         ui::FigureStyle::mostTextPoints)};
    if (const auto size = arguments.text("--size"); size && !paper) {
        style.size = ui::FigureStyle::Size::Own;
        style.ownPixels = parseSize(*size);
    }
    for (const auto& [name, text] : {std::pair{"--title", &style.title}, std::pair{"--caption", &style.caption}}) {
        if (const auto given = arguments.text(name)) {
            *text = QString::fromStdString(*given);
        }
    }
    const auto name = arguments.text("--figure");
    return ui::FigureRequest{name == "page" ? std::nullopt : name, style};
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
    for (const std::string& name : arguments.list("--compare")) {
        std::ranges::copy(namedDevices(name).devices, std::back_inserter(request.comparedDevices));
    }
    if (const auto size = arguments.text("--size"); size && !figureFrom(arguments)) {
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
                  "  warpfit --device H200 --screenshot window.png\n"
                  "  warpfit --registers 72 --figure registers --size column --screenshot registers.pdf",
        .parameters =
            {{"FILE", "", "Files to open", app::Parameter::Kind::List},
             {"--device", "DEVICE", "A live ordinal (0), an architecture (sm_90), a catalog name (H200) or a file"},
             {"--page", "PAGE", "properties, occupancy, kernels, profile, compare, live, host or start"},
             {"--compare", "DEVICE", "Add a device to the Compare page; may be given several times",
              app::Parameter::Kind::List},
             {"--screenshot", "OUT", "Save the window or a figure as .png, .svg or .pdf and exit; needs no display"},
             {"--figure", "NAME", "Save the page or one chart, such as registers, sm or roofline, as a figure"},
             {"--size", "SIZE", "WxH in pixels, or for a figure also slide or column"},
             {"--theme", "THEME", "system, light or dark"},
             {"--transparent", "", "Give the figure no background", app::Parameter::Kind::Flag},
             {"--title", "TEXT", "The figure's title; an empty one is left out"},
             {"--caption", "TEXT", "The figure's caption; an empty one is left out"},
             {"--text-size", "POINTS", "The size of the figure's text"}},
        .takesLaunch = true,
        .run = [argv](const app::Arguments& arguments) -> int {
            const auto figure = figureFrom(arguments);
            if (const auto path = arguments.text("--screenshot")) {
                ui::saveScreenshot(requestFrom(arguments), figure, *path, argv[0]);
                return app::Answered;
            }
            return ui::runWindow(requestFrom(arguments), argv[0]);
        }};
    return app::runCommandLine(program, {}, argc, argv);
}
