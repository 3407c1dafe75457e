#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace warpfit {

struct ProcessResult {
    bool succeeded = false;
    std::string output;
    std::string errors;
};

/// One of the Toolkit's programs: on PATH, or else under CUDA_HOME or /usr/local/cuda, or else Triton's copy.
std::optional<std::filesystem::path> findToolkitProgram(const std::string& name);

/// As findToolkitProgram(), but throws UnavailableError, which says how to get it.
std::filesystem::path requireToolkitProgram(const std::string& name);

/// The copies of ptxas, nvdisasm or cuobjdump that Triton uses: that of TRITON_PTXAS_PATH or its like, and then those
/// that it ships, in the Python environments on PATH and PYTHONPATH.
std::vector<std::filesystem::path> findTritonPrograms(const std::string& name);

/// Runs a program from an argument list, with no shell and no input. Throws UnavailableError if it cannot start,
/// and Cancelled, after killing it and its children, on a stop request. A `temporaryFolder` becomes its TMPDIR.
ProcessResult runProcess(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                         const std::stop_token& stop = {}, const std::filesystem::path& temporaryFolder = {});

/// Starts one in a group of its own, with `input` as its standard input and nowhere to print. The caller waits for it.
/// Throws UnavailableError.
pid_t startProcess(const std::filesystem::path& program, std::vector<std::string> arguments, int input);

} // namespace warpfit
