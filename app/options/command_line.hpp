#pragma once

#include "warpfit/kernel/kernel_fit.hpp"

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpfit::app {

enum ExitStatus : int { Answered = 0, CheckFailed = 1, BadInput = 2, Unavailable = 3 }; // NOLINT(*-enum-size)

struct Parameter {
    enum class Kind : std::uint8_t { Optional, Required, List, RequiredList, Flag };

    std::string name; ///< "--format", "-o,--output", or "DEVICE" for a positional one.
    std::string valueName;
    std::string help;
    Kind kind = Kind::Optional;

    [[nodiscard]] bool isList() const { return kind == Kind::List || kind == Kind::RequiredList; }
    [[nodiscard]] bool isRequired() const { return kind == Kind::Required || kind == Kind::RequiredList; }
};

std::vector<Parameter> launchParameters();

/// What was given for each parameter, by its name.
class Arguments {
public:
    explicit Arguments(std::map<std::string, std::vector<std::string>> values) : m_values(std::move(values)) {}

    [[nodiscard]] bool has(const std::string& name) const { return m_values.contains(name); }
    [[nodiscard]] std::vector<std::string> list(const std::string& name) const;
    /// The words of a list option, which may be given several times. Throws InputError for one that is not `known`.
    [[nodiscard]] std::vector<std::string> choices(const std::string& name, std::span<const std::string> known) const;
    /// The last that was given.
    [[nodiscard]] std::optional<std::string> text(const std::string& name) const;
    /// Throws InputError, which names the option.
    [[nodiscard]] std::optional<int> number(const std::string& name, int least, int most) const;

    /// `base` with the launch options applied. Throws InputError, which names the option.
    [[nodiscard]] Launch launch(Launch base = {}) const;
    [[nodiscard]] std::vector<Input> givenInputs() const;
    [[nodiscard]] LaunchChoice launchChoice() const { return {launch(), givenInputs()}; }

private:
    std::map<std::string, std::vector<std::string>> m_values;
};

/// A program or one of its commands. Only command_line.cpp sees the parser, which is slow to compile.
struct Command {
    std::string name;
    std::string description;
    std::string footer;
    std::vector<Parameter> parameters;
    bool takesLaunch = false;
    bool takesForeignFlags = false; ///< The words after "--" become the list of that name.
    std::function<int(const Arguments&)> run;
};

/// One line of how to call it. `words` are those that name it.
std::string synopsisOf(const std::string& words, const Command& command);

/// Parses, runs the program or the chosen command, and turns errors into one line and an exit status.
int runCommandLine(const Command& program, const std::vector<Command>& commands, int argc, char** argv);

} // namespace warpfit::app
