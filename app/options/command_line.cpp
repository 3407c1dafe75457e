#include "app/options/command_line.hpp"

#include "app/options/man_page.hpp"
#include "app/options/reference_page.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <fcntl.h>
#include <iostream>
#include <unistd.h>

namespace warpfit::app {
namespace {

constexpr std::size_t helpColumn = 30;

using Options = std::vector<std::pair<std::string, const CLI::Option*>>;

/// Newer CLI11 reflows a footer, which breaks the examples in it.
class VerbatimFooter : public CLI::Formatter {
public:
    std::string make_footer(const CLI::App* /*app*/) const override { return {}; }

    std::string make_help(const CLI::App* app, std::string name, CLI::AppFormatMode mode) const override {
        const std::string help = Formatter::make_help(app, std::move(name), mode);
        return fmt::format("{}\n\n{}\n", trimmed(help), app->get_footer());
    }
};

Parameter launchParameter(const InputInfo& info) {
    constexpr std::array valueNames{"N", "BYTES", "PERCENT", "N|XxYxZ"};
    const std::string byDefault = info.absentLabel.empty() ? inputText({}, info.input) : std::string(info.absentLabel);
    return {std::string(info.option), valueNames.at(static_cast<std::size_t>(info.kind)),
            fmt::format("{} (default: {})", info.help, byDefault)};
}

CLI::Option* addParameter(CLI::App& app, const Parameter& parameter) {
    if (parameter.kind == Parameter::Kind::Flag) {
        return app.add_flag(parameter.name, parameter.help);
    }
    CLI::Option* option = app.add_option(parameter.name, parameter.help)->type_name(parameter.valueName);
    option->required(parameter.isRequired());
    if (parameter.isList()) {
        option->expected(1, -1)->allow_extra_args()->take_all();
    } else if (parameter.name.starts_with('-')) {
        // Every value is kept: lists take them all, and other options the last.
        option->expected(1)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }
    return option;
}

Options configure(CLI::App& app, const Command& command) {
    Options options;
    app.footer(command.footer);
    for (const Parameter& parameter : command.parameters) {
        options.emplace_back(parameter.name, addParameter(app, parameter));
    }
    if (command.takesLaunch) {
        for (const Parameter& parameter : launchParameters()) {
            options.emplace_back(parameter.name,
                                 addParameter(app, parameter)->group("Launch (48K and 0xc000 are 49152 bytes)"));
        }
    }
    return options;
}

Arguments argumentsOf(const Options& options, const std::vector<std::string>& foreignFlags = {}) {
    std::map<std::string, std::vector<std::string>> values{{"--", foreignFlags}};
    for (const auto& [name, option] : options) {
        if (option->count() > 0) {
            values[name] = option->results();
        }
    }
    return Arguments(std::move(values));
}

void checkCommandName(const std::vector<Command>& commands, std::string_view word) {
    std::vector<std::string> names;
    names.reserve(commands.size());
    for (const Command& command : commands) {
        names.push_back(command.name);
    }
    if (!names.empty() && !word.starts_with('-') && std::ranges::count(names, word) == 0) {
        throw InputError(fmt::format("unknown command {}; choose {}", inQuotes(word), listInWords(names, "or")));
    }
}

int parseAndRun(const Command& program, const std::vector<Command>& commands, int argc, char** argv) {
    CLI::App app(program.description, program.name);
    app.formatter(std::make_shared<VerbatimFooter>());
    app.get_formatter()->column_width(helpColumn);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.set_version_flag("--version", fmt::format("{} {}", program.name, WARPFIT_VERSION));
    const CLI::Option* man =
        addParameter(app, {"--man", "", "Print the manual page as roff and exit", Parameter::Kind::Flag});
    // An empty group keeps it out of the help.
    const CLI::Option* reference = app.add_flag("--reference")->group("");
    app.require_subcommand(0, 1);
    const Options programOptions = configure(app, program);
    std::vector<Options> commandOptions;
    commandOptions.reserve(commands.size());
    for (const Command& command : commands) {
        commandOptions.push_back(
            configure(*app.add_subcommand(command.name, command.description)->group("Commands"), command));
    }
    const std::string_view commandName = argc > 1 ? argv[1] : "-";
    const auto named = std::ranges::find(commands, commandName, &Command::name);
    char** const end = argv + argc;
    char** const ownEnd =
        named != commands.end() && named->takesForeignFlags ? std::find(argv, end, std::string_view("--")) : end;
    try {
        checkCommandName(commands, commandName);
        app.parse(static_cast<int>(ownEnd - argv), argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        throw InputError(fmt::format("{}; see --help", error.what()));
    }
    if (man->count() + reference->count() > 0) {
        std::cout << (man->count() > 0 ? manPage : referencePage)(program, commands);
        return Answered;
    }
    for (std::size_t i = 0; i < commands.size(); ++i) {
        if (app.got_subcommand(commands[i].name)) {
            return commands[i].run(argumentsOf(commandOptions[i], {ownEnd == end ? end : ownEnd + 1, end}));
        }
    }
    if (!program.run) {
        std::cerr << app.help();
        return BadInput;
    }
    return program.run(argumentsOf(programOptions));
}

} // namespace

std::vector<Parameter> launchParameters() {
    std::vector<Parameter> parameters;
    std::ranges::transform(launchInputs(), std::back_inserter(parameters), launchParameter);
    return parameters;
}

std::string synopsisOf(const std::string& words, const Command& command) {
    std::string text = words;
    for (const Parameter& parameter : command.parameters) {
        if (!parameter.name.starts_with('-')) {
            const std::string name = parameter.name + (parameter.isList() ? "..." : "");
            text += ' ' + (parameter.isRequired() ? name : '[' + name + ']');
        }
    }
    return fmt::format("{} [options]{}{}", text, command.takesLaunch ? " [launch options]" : "",
                       command.takesForeignFlags ? " [-- WORDS]" : "");
}

std::vector<std::string> Arguments::list(const std::string& name) const {
    return has(name) ? m_values.at(name) : std::vector<std::string>();
}

std::vector<std::string> Arguments::choices(const std::string& name, std::span<const std::string> known) const {
    std::vector<std::string> chosen;
    for (const std::string& value : list(name)) {
        const std::string lower = lowerCase(value);
        const auto words = split(lower, ", ");
        if (words.empty() ||
            !std::ranges::all_of(words, [known](auto word) { return std::ranges::count(known, word) > 0; })) {
            throw InputError(
                fmt::format("{}: {} is not {}, or a list of them", name, inQuotes(value), listInWords(known, "or")));
        }
        chosen.insert(chosen.end(), words.begin(), words.end());
    }
    return chosen;
}

std::optional<std::string> Arguments::text(const std::string& name) const {
    return has(name) ? std::optional(m_values.at(name).back()) : std::nullopt;
}

std::optional<int> Arguments::number(const std::string& name, int least, int most) const {
    const auto given = text(name);
    if (!given) {
        return std::nullopt;
    }
    const auto value = toInteger(trimmed(*given));
    if (!value || *value < least || *value > most) {
        throw InputError(
            fmt::format("{}: {} is not a whole number from {} to {}", name, inQuotes(*given), least, most));
    }
    return static_cast<int>(*value);
}

Launch Arguments::launch(Launch base) const {
    for (const Input input : givenInputs()) {
        const std::string option(infoOf(input).option);
        const std::string given = text(option).value_or("");
        try {
            // An unset shell variable should not pass for the default.
            if (trimmed(given).empty()) {
                throw InputError("the value is empty");
            }
            parseInput(base, input, given);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}", option, error.what()));
        }
    }
    return base;
}

std::vector<Input> Arguments::givenInputs() const {
    std::vector<Input> inputs;
    for (const InputInfo& info : launchInputs()) {
        if (has(std::string(info.option))) {
            inputs.push_back(info.input);
        }
    }
    return inputs;
}

int runCommandLine(const Command& program, const std::vector<Command>& commands, int argc, char** argv) {
    const auto fail = [&program](const std::exception& error, ExitStatus status) {
        std::cerr << program.name << ": " << singleLine(error.what()) << '\n';
        return status;
    };
    // No file may take the number of a closed standard stream. These fail as it would, and no command inherits them.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", (stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
        }
    }
    try {
        const int status = parseAndRun(program, commands, argc, argv);
        if (!std::cout.flush()) {
            throw InputError("cannot write to standard output");
        }
        return status;
    } catch (const UnavailableError& error) {
        return fail(error, Unavailable);
    } catch (const std::exception& error) {
        return fail(error, BadInput);
    }
}

} // namespace warpfit::app
