#include "app/options/reference_page.hpp"

#include "warpfit/support/text.hpp"

#include <fmt/format.h>

namespace warpfit::app {
namespace {

std::string tableOfParameters(const std::vector<Parameter>& parameters) {
    std::string text = "| Argument | Meaning |\n| --- | --- |\n";
    for (const Parameter& parameter : parameters) {
        const std::string row = fmt::format(
            "`{}`\t{}", trimmed(replaced(parameter.name, ",", ", ") + ' ' + parameter.valueName), parameter.help);
        text += fmt::format("| {} |\n", replaced(replaced(replaced(row, "|", "\\|"), "\t", " | "), "\n", " "));
    }
    return text;
}

std::string sectionOf(const std::string& words, const Command& command) {
    return fmt::format("\n## {}\n\n{}{}\n\n```text\n{}\n```\n\n{}", command.name, command.description,
                       command.description.ends_with('.') ? "" : ".", synopsisOf(words, command),
                       tableOfParameters(command.parameters));
}

} // namespace

std::string referencePage(const Command& program, const std::vector<Command>& commands) {
    if (commands.empty()) {
        return sectionOf(program.name, program);
    }
    std::string text = "# Options\n\nThe programs print this page themselves, and `--help` adds examples. [The command "
                       "line](command-line.md) explains what they have in common.\n";
    for (const Command& command : commands) {
        text += sectionOf(program.name + ' ' + command.name, command);
    }
    return text + "\n## Launch options\n\n`48K`, `48KB`, `48KiB` and `0xc000` are all 49,152 bytes.\n\n" +
           tableOfParameters(launchParameters());
}

} // namespace warpfit::app
