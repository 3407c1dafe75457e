#include "app/options/man_page.hpp"

#include "warpfit/support/text.hpp"

#include <fmt/format.h>

namespace warpfit::app {
namespace {

std::string escaped(std::string_view text) {
    std::string result = "\\&";
    for (const char c : text) {
        result += c == '-' ? "\\-" : c == '\\' ? "\\e" : c == '~' ? "\\(ti" : c == '\n' ? "\n\\&" : std::string(1, c);
    }
    return result;
}

std::string parameterList(const std::vector<Parameter>& parameters) {
    std::string text;
    for (const Parameter& parameter : parameters) {
        text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", escaped(parameter.name), escaped(parameter.valueName),
                            escaped(parameter.help));
    }
    return text;
}

std::string synopsis(const std::string& words, const Command& command) {
    return fmt::format(".B {}\n", escaped(synopsisOf(words, command)));
}

std::string footer(const Command& command) {
    std::string text = ".PP\n";
    bool followsExample = false;
    for (const std::string_view line : split(command.footer, "\n")) {
        const bool isExample = line.starts_with(' ');
        text += fmt::format("{}{}\n", isExample ? ".br\n" : followsExample ? ".PP\n" : "", escaped(line));
        followsExample = isExample;
    }
    return text;
}

} // namespace

std::string manPage(const Command& program, const std::vector<Command>& commands) {
    std::string text = fmt::format(
        ".TH {} 1 \"\" \"Warpfit {}\"\n.ad l\n.nh\n.SH NAME\n{} \\- {}\n.SH SYNOPSIS\n{}.SH DESCRIPTION\n{}{}",
        program.name, WARPFIT_VERSION, program.name, program.description,
        synopsis(program.name + (commands.empty() ? "" : " COMMAND"), program), parameterList(program.parameters),
        footer(program));
    text += commands.empty() ? "" : ".SH COMMANDS\n";
    for (const Command& command : commands) {
        text +=
            fmt::format(".SS {}\n{}.PP\n{}.\n{}{}", command.name, synopsis(program.name + ' ' + command.name, command),
                        escaped(command.description), parameterList(command.parameters), footer(command));
    }
    return text + fmt::format(".SH LAUNCH OPTIONS\n48K is 49152 bytes.\n{}.SH SEE ALSO\n.BR {} (1),\n"
                              "and the manual in share/doc/warpfit.\n",
                              parameterList(launchParameters()), commands.empty() ? "warpfit\\-cli" : "warpfit");
}

} // namespace warpfit::app
