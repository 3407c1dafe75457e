#include "warpfit/record/cupti_search.hpp"

#include "warpfit/record/cupti_places.hpp"
#include "warpfit/support/containers.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/process.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace warpfit {
namespace {

using Folders = std::vector<std::filesystem::path>;

Folders foldersInVariable(const char* name) {
    const char* value = std::getenv(name);
    const auto parts = split(value != nullptr ? value : "", ":");
    return {parts.begin(), parts.end()};
}

/// As "python", "python3.12" or "python3.13t", and not as "python-job.sh".
bool isPythonName(std::string_view name) {
    constexpr std::string_view start = "python";
    name.remove_suffix(name.ends_with('t') ? 1 : 0);
    return name.starts_with(start) && name.find_first_not_of("0123456789.", start.size()) == std::string_view::npos;
}

/// Only Python knows its own path, behind shims and virtual environments.
Folders wheelFoldersOf(const std::string& python) {
    const auto program =
        contains(python, "/") ? std::optional<std::filesystem::path>(python) : findToolkitProgram(python);
    Folders folders;
    if (std::error_code ignored; program && std::filesystem::is_regular_file(*program, ignored)) {
        const std::string path = runProcess(*program, {"-c", "import sys; print(*sys.path, sep='\\n')"}).output;
        for (const std::string_view packages : split(path, "\n")) {
            for (const CuptiRelease& release : cuptiReleases) {
                folders.push_back(std::filesystem::path(packages) / release.wheelFolder);
            }
        }
    }
    return folders;
}

Folders toolkitLibraryFolders() {
    Folders roots;
    for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
        Folders named = foldersInVariable(variable);
        moveOnto(roots, named);
    }
    if (const auto nvcc = findToolkitProgram("nvcc")) {
        std::error_code ignored;
        roots.push_back(std::filesystem::canonical(*nvcc, ignored).parent_path().parent_path());
    }
    if (foldersInVariable("CUDA_HOME").empty()) {
        roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda", "/usr"});
    }
    Folders folders = foldersInVariable("LD_LIBRARY_PATH");
    for (const std::filesystem::path& root : roots) {
        for (const char* folder :
             {"extras/CUPTI/lib64", "lib64", "lib", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"}) {
            folders.push_back(root / folder);
        }
    }
    return folders;
}

void addCuptiIn(const Folders& folders, int driverVersion, std::vector<std::filesystem::path>& found) {
    for (const std::filesystem::path& folder : folders) {
        for (const CuptiRelease& release : cuptiReleases) {
            std::error_code missing;
            const auto path = std::filesystem::canonical(folder / release.fileName, missing);
            if (!missing && release.leastDriverVersion <= driverVersion && std::ranges::count(found, path) == 0) {
                found.push_back(path);
            }
        }
    }
}

} // namespace

std::vector<std::filesystem::path> findCupti(const std::string& program, int driverVersion,
                                             const std::optional<std::filesystem::path>& chosen) {
    const auto* newest = std::ranges::find_if(
        cuptiReleases, [=](const CuptiRelease& release) { return release.leastDriverVersion <= driverVersion; });
    if (newest == cuptiReleases.end()) {
        throw UnavailableError("recording needs a driver for CUDA 12 or later, which is 525 or newer");
    }
    std::vector<std::filesystem::path> found;
    if (std::error_code ignored; chosen && std::filesystem::is_regular_file(*chosen, ignored)) {
        return {std::filesystem::absolute(*chosen)};
    }
    if (chosen) {
        addCuptiIn({*chosen}, driverVersion, found);
        if (found.empty()) {
            throw UnavailableError(
                fmt::format("{} is no CUPTI library, nor a folder with one for this driver, such as {}",
                            displayName(*chosen), newest->fileName));
        }
        return found;
    }
    const std::filesystem::path command(program);
    if (isPythonName(command.filename().string())) {
        addCuptiIn(wheelFoldersOf(program), driverVersion, found);
    }
    addCuptiIn(toolkitLibraryFolders(), driverVersion, found);
    if (found.empty()) {
        // A script such as torchrun lies beside its Python.
        addCuptiIn(wheelFoldersOf((command.parent_path() / "python3").string()), driverVersion, found);
    }
    if (found.empty() && command.has_parent_path()) {
        addCuptiIn(wheelFoldersOf("python3"), driverVersion, found);
    }
    if (found.empty()) {
        throw UnavailableError(
            fmt::format("recording needs NVIDIA's CUPTI library, and no {} was found. Run `pip install "
                        "{}`, or install the CUDA Toolkit, or name a copy with --cupti.",
                        newest->fileName, newest->wheel));
    }
    return found;
}

} // namespace warpfit
