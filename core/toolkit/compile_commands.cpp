#include "warpfit/toolkit/compile_commands.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/json_reader.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/command_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>

namespace warpfit {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view databaseName = "compile_commands.json";
constexpr std::int64_t databaseBytes = 256 * mebibyte;
constexpr std::int64_t mostValuesInCommand = 100'000;
constexpr int buildFolderDepth = 2; ///< Below the build folder, as in out/build/release.

fs::path resolvedPath(const fs::path& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

std::ptrdiff_t sharedFolderCount(const fs::path& one, const fs::path& other) {
    return std::distance(one.begin(), std::mismatch(one.begin(), one.end(), other.begin(), other.end()).first);
}

bool liesUnder(const fs::path& path, const fs::path& folder) {
    return sharedFolderCount(folder, path) == std::distance(folder.begin(), folder.end());
}

std::optional<CompileCommand> cudaCommandIn(const JsonValue& entry, const fs::path& database) {
    CompileCommand command{.folder = database.parent_path() / textMember(entry, "directory")};
    command.file = command.folder / textMember(entry, "file");
    if (entry.contains("arguments")) {
        for (const JsonValue& word : requiredMember(entry, "arguments", JsonValue::value_t::array)) {
            command.words.push_back(word.is_string() ? word.get<std::string>() : compactText(word));
        }
    } else if (const std::string text = textMember(entry, "command");
               contains(text, "nvcc") || command.file.extension() == ".cu") {
        command.words = commandWords(text);
    }
    // What comes before nvcc launches it, as ccache does.
    const auto flags = std::ranges::find_if(command.words, [](const std::string& word) { return word == "-c"; });
    const auto nvcc = std::find_if(command.words.begin(), flags,
                                   [](const std::string& word) { return word == "nvcc" || word.ends_with("/nvcc"); });
    if (nvcc != flags) {
        command.nvcc = *nvcc;
        command.words.erase(command.words.begin(), nvcc + 1);
    } else if (command.file.extension() != ".cu") {
        return std::nullopt;
    }
    command.words.erase(std::ranges::find(command.words, "&&"), command.words.end());
    command.file = resolvedPath(command.file);
    return command;
}

std::vector<CompileCommand> cudaCommandsIn(const std::string& text, const fs::path& database,
                                           const std::stop_token& stop) {
    std::vector<CompileCommand> commands;
    std::uint64_t values = 0;
    const auto onEvent = [&](int depth, JsonValue::parse_event_t event, JsonValue& entry) {
        input_limits::check(++values, mostValuesInCommand, "values in one command");
        input_limits::check(depth, input_limits::jsonNesting, "levels of nested JSON");
        if (event == JsonValue::parse_event_t::key) {
            // An ordered object takes quadratic time to fill.
            return entry == "directory" || entry == "file" || entry == "command" || entry == "arguments";
        }
        if (depth != 1 || event != JsonValue::parse_event_t::object_end) {
            return true;
        }
        if (stop.stop_requested()) {
            throw Cancelled();
        }
        if (auto command = cudaCommandIn(entry, database)) {
            commands.push_back(std::move(*command));
        }
        values = 0;
        return false;
    };
    if (!JsonValue::parse(text, onEvent, /*allow_exceptions=*/false).is_array()) {
        throw InputError("it is no JSON list of commands");
    }
    return commands;
}

std::vector<std::string> withoutOutputs(std::span<const std::string> words) {
    std::vector<std::string> kept;
    for (std::size_t at = 0; at < words.size(); ++at) {
        if (words[at] == "-o" || words[at] == "-MT" || words[at] == "-MF") {
            ++at;
        } else {
            kept.push_back(words[at]);
        }
    }
    return kept;
}

std::optional<CudaProject> projectIn(const fs::path& database, const fs::path& source, const std::stop_token& stop) {
    const bool isHeader = source.extension() == ".cuh";
    const std::string text = readAll(decoded(fileStream(database, databaseBytes)));
    // JSON may escape other names.
    if (const std::string name = source.filename().string();
        !isHeader && shellWord(name) == name && findIn(text, name) == std::string::npos) {
        return std::nullopt;
    }
    try {
        std::vector<CompileCommand> commands = cudaCommandsIn(text, database, stop);
        // A debug build's figures say little of what ships.
        const auto rank = [&source](const CompileCommand& command) {
            return std::pair(sharedFolderCount(source, command.file), std::ranges::count(command.words, "-G") == 0);
        };
        std::ranges::stable_sort(commands, std::greater(), rank);
        if (commands.empty() || (commands.front().file != source && !isHeader)) {
            return std::nullopt;
        }
        CudaProject project{database, commands.front()};
        std::set<std::vector<std::string>> flagSets;
        for (const CompileCommand& command : commands) {
            if (command.file == project.own.file) {
                flagSets.insert(withoutOutputs(command.words));
            }
        }
        project.otherCommandsForOwn = flagSets.size() - 1;
        std::erase_if(commands, [&project](const CompileCommand& other) { return other.file == project.own.file; });
        project.others = std::move(commands);
        return project;
    } catch (const InputError& error) {
        throw InputError(
            fmt::format("{}: {}; to do without it, name \"none\" in its place", displayName(database), error.what()));
    }
}

void addDatabasesUnder(const fs::path& folder, int depth, std::vector<fs::path>& databases) {
    std::error_code ignored;
    if (is_regular_file(folder / databaseName, ignored)) {
        databases.push_back(folder / databaseName);
    } else if (depth > 0) {
        for (const auto& entry : fs::directory_iterator(folder, ignored)) {
            if (entry.is_directory(ignored)) {
                addDatabasesUnder(entry.path(), depth - 1, databases);
            }
        }
    }
}

/// The one in the folder itself, and then those of its build folders, the newest first.
std::vector<fs::path> databasesAt(const fs::path& folder) {
    std::error_code ignored;
    std::vector<fs::path> databases;
    // Anyone can put files into a folder like /tmp.
    if ((fs::status(folder, ignored).permissions() & fs::perms::sticky_bit) != fs::perms::none) {
        return databases;
    }
    for (const auto& entry : fs::directory_iterator(folder, ignored)) {
        if (const std::string name = lowerCase(entry.path().filename().string());
            contains(name, "build") || name == "out" || name == "release" || name == "debug") {
            addDatabasesUnder(entry.path(), buildFolderDepth, databases);
        }
    }
    std::ranges::sort(databases, std::greater(),
                      [&ignored](const fs::path& path) { return std::pair(last_write_time(path, ignored), path); });
    if (is_regular_file(folder / databaseName, ignored)) {
        databases.insert(databases.begin(), folder / databaseName);
    }
    return databases;
}

std::optional<CudaProject> projectAt(const fs::path& folder, const fs::path& source, const std::stop_token& stop) {
    std::optional<CudaProject> debugBuild;
    for (const fs::path& database : databasesAt(folder)) {
        auto project = projectIn(database, source, stop);
        if (!project || !liesUnder(project->own.file, folder)) {
            continue;
        }
        if (database.parent_path() == folder || std::ranges::count(project->own.words, "-G") == 0) {
            return project;
        }
        if (!debugBuild) {
            debugBuild = std::move(project);
        }
    }
    return debugBuild;
}

} // namespace

NvccFlags CompileCommand::flags() const {
    NvccFlags flags;
    flags.addProjects(words, folder);
    return flags;
}

bool isInstalledCompiler(const fs::path& program) {
    std::error_code missing;
    const fs::path folder = fs::canonical(is_directory(program, missing) ? program : program.parent_path(), missing);
    if (!program.is_absolute() || !exists(program, missing)) {
        return false;
    }
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);
        return std::string(value != nullptr ? value : "");
    };
    const std::string named = fmt::format("{}:{}/bin:/usr/bin", variable("PATH"), variable("CUDA_HOME"));
    const fs::path toolkit = folder.parent_path();
    return std::ranges::any_of(
               split(named, ":"),
               [&](const fs::path& each) { return each.is_absolute() && equivalent(each, folder, missing); }) ||
           (folder.filename() == "bin" && toolkit.filename().string().starts_with("cuda") &&
            (toolkit.parent_path() == "/usr/local" || toolkit.parent_path() == "/opt"));
}

std::optional<CudaProject> findCudaProject(const fs::path& source, const fs::path& named, const std::stop_token& stop) {
    if (named == "none") {
        return std::nullopt;
    }
    const fs::path file = resolvedPath(source);
    if (named.empty()) {
        for (fs::path folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
            if (auto project = projectAt(folder, file, stop)) {
                return project;
            }
        }
        return std::nullopt;
    }
    std::error_code ignored;
    const fs::path database = resolvedPath(is_directory(named, ignored) ? named / databaseName : named);
    auto project = projectIn(database, file, stop);
    if (!project) {
        throw InputError(fmt::format("{} has no CUDA command for {}", displayName(database), displayName(file)));
    }
    return project;
}

} // namespace warpfit
