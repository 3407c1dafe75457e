#pragma once

#include "warpfit/toolkit/nvcc_flags.hpp"

#include <stop_token>

namespace warpfit {

/// How a project compiles one CUDA source.
struct CompileCommand {
    std::filesystem::path file;
    std::filesystem::path folder;
    std::string nvcc; ///< As the command names it; empty if it runs another compiler.
    std::vector<std::string> words;

    /// Throws InputError.
    [[nodiscard]] NvccFlags flags() const;
};

/// The CUDA entries of a compile_commands.json.
struct CudaProject {
    std::filesystem::path database;
    CompileCommand own;                  ///< For a header, that of the nearest source.
    std::vector<CompileCommand> others;  ///< Those nearest to the source first.
    std::size_t otherCommandsForOwn = 0; ///< Those that compile the same source with other flags.
};

/// Whether a compiler that a project names, or its folder, is where the user or the system installs programs. Where a
/// project begins is not known, so any other may have come with it.
bool isInstalledCompiler(const std::filesystem::path& program);

/// `named` is a compile_commands.json, its folder, or "none". If it is empty, the nearest one with an entry for
/// `source` counts: in a folder above that, or in a build folder there. Throws InputError and Cancelled.
std::optional<CudaProject> findCudaProject(const std::filesystem::path& source, const std::filesystem::path& named,
                                           const std::stop_token& stop = {});

} // namespace warpfit
