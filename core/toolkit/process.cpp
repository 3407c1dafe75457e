#include "warpfit/toolkit/process.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <csignal>
#include <cstdlib>
#include <functional>

namespace warpfit {
namespace {

/// Takes a child's output. Unlike a pipe it never fills, so nothing has to read while the child runs.
class Capture {
public:
    Capture() {
        const int first = memfd_create("output", MFD_CLOEXEC);
        // The number of a closed standard stream would be taken over in the child.
        m_descriptor = fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(first);
    }
    ~Capture() { close(m_descriptor); }
    Capture(const Capture&) = delete;
    Capture& operator=(const Capture&) = delete;

    [[nodiscard]] int descriptor() const { return m_descriptor; }
    [[nodiscard]] std::string contents() const {
        return readFile(fmt::format("/proc/self/fd/{}", m_descriptor), gibibyte);
    }

private:
    int m_descriptor = -1;
};

std::string environmentValue(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::vector<char*> pointersTo(std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    return pointers;
}

std::vector<std::string> environmentWith(const std::filesystem::path& temporaryFolder) {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (temporaryFolder.empty() || !std::string_view(*entry).starts_with("TMPDIR=")) {
            entries.emplace_back(*entry);
        }
    }
    if (!temporaryFolder.empty()) {
        entries.push_back("TMPDIR=" + temporaryFolder.string());
    }
    return entries;
}

/// A negative stream is /dev/null.
pid_t spawn(std::vector<std::string> words, std::vector<std::string> environment, std::array<int, 3> streams,
            bool inOwnGroup) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int number = STDIN_FILENO; number <= STDERR_FILENO; ++number) {
        if (streams.at(number) < 0) {
            posix_spawn_file_actions_addopen(&actions, number, "/dev/null", O_RDWR, 0);
        } else {
            posix_spawn_file_actions_adddup2(&actions, streams.at(number), number);
        }
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    // The caller may block signals to wait for them, and the child must not.
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | (inOwnGroup ? POSIX_SPAWN_SETPGROUP : 0));
    pid_t child = 0;
    const int failure = posix_spawn(&child, words.front().c_str(), &actions, &attributes, pointersTo(words).data(),
                                    pointersTo(environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) {
        throw UnavailableError(
            fmt::format("cannot run {}: {}", singleLine(words.front()), std::generic_category().message(failure)));
    }
    return child;
}

bool isProgramFile(const std::filesystem::path& path) {
    std::error_code ignored;
    return access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path, ignored);
}

std::vector<std::filesystem::path> pythonPackageFolders() {
    const std::string pythonPath = environmentValue("PYTHONPATH");
    const auto named = split(pythonPath, ":");
    std::vector<std::filesystem::path> folders(named.begin(), named.end());
    const std::string programFolders = environmentValue("PATH");
    for (const std::string_view folder : split(programFolders, ":")) {
        std::error_code ignored;
        for (const auto& entry :
             std::filesystem::directory_iterator(std::filesystem::path(folder).parent_path() / "lib", ignored)) {
            if (entry.path().filename().string().starts_with("python3")) {
                folders.insert(folders.end(), {entry.path() / "site-packages", entry.path() / "dist-packages"});
            }
        }
    }
    return folders;
}

} // namespace

std::optional<std::filesystem::path> findToolkitProgram(const std::string& name) {
    const std::string home = environmentValue("CUDA_HOME");
    const std::string folders =
        fmt::format("{}:{}/bin", environmentValue("PATH"), home.empty() ? "/usr/local/cuda" : home);
    for (const std::string_view folder : split(folders, ":")) {
        if (auto path = std::filesystem::path(folder) / name; isProgramFile(path)) {
            return path;
        }
    }
    const auto tritons = findTritonPrograms(name);
    return tritons.empty() ? std::nullopt : std::optional(tritons.front());
}

std::filesystem::path requireToolkitProgram(const std::string& name) {
    if (const auto program = findToolkitProgram(name)) {
        return *program;
    }
    throw UnavailableError(fmt::format("{} was not found. Install the CUDA Toolkit, which needs no GPU, and put its "
                                       "bin folder on PATH or set CUDA_HOME.",
                                       name));
}

std::vector<std::filesystem::path> findTritonPrograms(const std::string& name) {
    std::string variable = fmt::format("TRITON_{}_PATH", replaced(name, "-", "_"));
    std::ranges::transform(variable, variable.begin(), [](unsigned char letter) { return std::toupper(letter); });
    std::vector<std::filesystem::path> programs{environmentValue(variable.c_str())};
    for (const std::filesystem::path& folder : pythonPackageFolders()) {
        programs.push_back(folder / "triton/backends/nvidia/bin" / name);
    }
    std::erase_if(programs, std::not_fn(isProgramFile));
    return programs;
}

ProcessResult runProcess(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                         const std::stop_token& stop, const std::filesystem::path& temporaryFolder) {
    std::vector<std::string> words{program.string()};
    words.insert(words.end(), arguments.begin(), arguments.end());
    const Capture output;
    const Capture errors;
    // Without a way to stop it, the child stays in this group, where Ctrl+C reaches it.
    const pid_t child = spawn(std::move(words), environmentWith(temporaryFolder),
                              {-1, output.descriptor(), errors.descriptor()}, stop.stop_possible());
    siginfo_t end{};
    {
        const std::stop_callback killer(stop, [child] { kill(-child, SIGKILL); });
        // Not reaped yet, so that its id cannot pass to another process while the callback stands.
        while (waitid(P_PID, static_cast<id_t>(child), &end, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
        }
    }
    waitpid(child, nullptr, 0);
    if (stop.stop_requested()) {
        throw Cancelled();
    }
    return {end.si_code == CLD_EXITED && end.si_status == 0, output.contents(), errors.contents()};
}

pid_t startProcess(const std::filesystem::path& program, std::vector<std::string> arguments, int input) {
    arguments.insert(arguments.begin(), program.string());
    return spawn(std::move(arguments), environmentWith({}), {input, -1, -1}, /*inOwnGroup=*/true);
}

} // namespace warpfit
