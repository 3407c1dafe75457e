#include "app/cli/commands.hpp"

#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iostream>

namespace warpfit::app {

Parameter formatParameter() {
    return {"--format", "FORMAT", "text, json, csv or markdown (default: text)"};
}

Format formatOf(const Arguments& arguments) {
    return parseFormat(arguments.text("--format").value_or("text"));
}

std::optional<double> amountOf(std::string_view text, char unit) {
    const std::string_view number = trimmed(text.substr(0, text.size() - (text.ends_with(unit) ? 1 : 0)));
    double amount = -1;
    const char* const end = number.data() + number.size();
    const bool isNumber = std::from_chars(std::to_address(number.begin()), end, amount).ptr == end;
    return isNumber && std::isfinite(amount) && amount >= 0 ? std::optional(amount) : std::nullopt;
}

std::string helpFooter(const std::vector<std::string>& examples) {
    return fmt::format(
        "Examples:\n  warpfit-cli {}\n\n"
        "DEVICE is a live ordinal (0), an architecture (sm_90, 9.0), a catalog name (H200, \"rtx 4090\"),\n"
        "or a file that holds devices (FILE, or FILE#1 for its ordinal 1).",
        joined(examples, "\n  warpfit-cli "));
}

Parameter topParameter() {
    return {"--top", "N",
            fmt::format("The kernels of a profile to list in text and Markdown (default: {})", usualTopKernels)};
}

std::size_t topOf(const Arguments& arguments) {
    return arguments.number("--top", 0, input_limits::kernels).value_or(usualTopKernels);
}

ExitStatus gateStatus(bool isPassed, std::span<const std::string> unchecked) {
    for (const std::string& part : unchecked) {
        printMessage("not checked: " + part);
    }
    if (!isPassed) {
        return CheckFailed;
    }
    return unchecked.empty() ? Answered : BadInput;
}

void printReport(const Report& report, Format format) {
    writeReport(std::cout, report, format);
}

void printMessage(std::string_view message) {
    std::cerr << "warpfit-cli: " << singleLine(message) << '\n';
}

void printMessages(std::span<const std::string> messages) {
    std::ranges::for_each(messages, printMessage);
}

} // namespace warpfit::app
