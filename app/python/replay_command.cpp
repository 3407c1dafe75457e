#include "app/python/replay_command.hpp"

#include "app/python/arguments.hpp"
#include "warpfit/support/error.hpp"

#include <fmt/format.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>

namespace warpfit::python {
namespace {

namespace fs = std::filesystem;

// For the program to end, and for a large capture to be removed.
constexpr int secondsToCleanUp = 30;

bool isListOrTuple(nb::handle object) {
    return nb::isinstance<nb::list>(object) || nb::isinstance<nb::tuple>(object);
}

nb::object wordOf(nb::handle object, std::string_view wanted) {
    if (!pathIn(object)) {
        refuseType(object, wanted);
    }
    return nb::module_::import_("os").attr("fspath")(object);
}

/// Of None, one item, or a list of them.
nb::list itemsOf(nb::handle values) {
    if (values.is_none()) {
        return {};
    }
    return nb::list(isListOrTuple(values) ? nb::borrow(values) : nb::make_tuple(values));
}

void addSeconds(nb::list& arguments, const char* option, nb::handle seconds, std::string_view wanted) {
    if (seconds.is_none()) {
        return;
    }
    if (nb::isinstance<nb::bool_>(seconds) || !nb::hasattr(seconds, "__float__")) {
        refuseType(seconds, wanted);
    }
    arguments.append(option);
    arguments.append(fmt::format("{:.9f}", static_cast<double>(nb::float_(seconds))).c_str());
}

void addCommand(nb::list& arguments, nb::handle command, const ReplayKeywords& keywords) {
    if (nb::len(command) == 0) {
        throw InputError("the command is empty");
    }
    addSeconds(arguments, "--skip", keywords.skipSeconds, "skip must be a number of seconds");
    addSeconds(arguments, "--duration", keywords.durationSeconds, "duration must be a number of seconds");
    if (!keywords.keepCapture.is_none()) {
        arguments.append("--keep-capture");
        arguments.append(wordOf(keywords.keepCapture, "keep_capture must be a path"));
    }
    arguments.append("--");
    for (const nb::handle word : command) {
        arguments.append(wordOf(word, "each word of a command must be a str or a path"));
    }
}

/// The one that was installed with this module, whether or not its environment is activated; else the one on PATH.
nb::object cliProgram() {
    const fs::path packages =
        fs::absolute(nb::cast<fs::path>(nb::module_::import_("warpfit").attr("__file__"))).parent_path().parent_path();
    // pip --target, a build folder, and PREFIX/lib/python3.x/site-packages.
    for (const fs::path& prefix :
         {packages, packages.parent_path(), packages.parent_path().parent_path().parent_path()}) {
        std::error_code ignored;
        if (const fs::path program = prefix / "bin" / "warpfit-cli"; fs::is_regular_file(program, ignored)) {
            return nb::cast(program);
        }
    }
    nb::object program = nb::module_::import_("shutil").attr("which")("warpfit-cli");
    if (program.is_none()) {
        throw UnavailableError("replay needs warpfit-cli, which is neither beside this module nor on PATH");
    }
    return program;
}

/// SIGTERM lets it end the program and remove its capture.
void endProcess(const nb::object& process) {
    process.attr("terminate")();
    try {
        process.attr("wait")(secondsToCleanUp);
    } catch (const nb::python_error&) {
        // The time is up, or Ctrl+C came again.
        process.attr("kill")();
        process.attr("wait")();
    }
}

} // namespace

std::vector<std::string> kernelNamesIn(nb::handle kernels) {
    std::vector<std::string> names;
    for (const nb::handle name : itemsOf(kernels)) {
        if (!nb::isinstance<nb::str>(name)) {
            refuseType(name, "kernels must be a name or a list of names");
        }
        names.push_back(nb::cast<std::string>(name));
    }
    return names;
}

std::optional<nb::list> replayArguments(nb::handle subject, const ReplayKeywords& keywords) {
    nb::list arguments;
    for (const std::string& name : kernelNamesIn(keywords.kernels)) {
        arguments.append("--kernel");
        arguments.append(name);
    }
    for (const nb::handle file : itemsOf(keywords.code)) {
        arguments.append("--code");
        arguments.append(wordOf(file, "code must be a path or a list of paths"));
    }
    if (isListOrTuple(subject)) {
        addCommand(arguments, subject, keywords);
        return arguments;
    }
    const auto path = pathIn(subject);
    if (!path) {
        refuseType(subject, "replay takes a command as a list, or the path of a capture folder or a result");
    }
    if (!keywords.keepCapture.is_none() || !keywords.skipSeconds.is_none() || !keywords.durationSeconds.is_none()) {
        throw InputError("keep_capture, skip and duration are for a command, which is a list such as ['./solver']");
    }
    if (std::error_code ignored; fs::is_directory(*path, ignored)) {
        // As an absolute path, it cannot pass for an option.
        arguments.insert(0, fs::absolute(*path));
        return arguments;
    }
    if (!keywords.code.is_none()) {
        throw InputError("code is for a capture folder, or a command, which is a list such as ['./solver']");
    }
    return std::nullopt;
}

int runReplay(const fs::path& resultFile, const nb::list& arguments) {
    nb::list command;
    command.append(cliProgram());
    command.append("replay");
    command.append("-o");
    command.append(fs::absolute(resultFile));
    command.extend(arguments);
    const nb::object process = nb::module_::import_("subprocess").attr("Popen")(command);
    try {
        return nb::cast<int>(process.attr("wait")());
    } catch (const nb::python_error&) {
        endProcess(process);
        throw;
    }
}

} // namespace warpfit::python
