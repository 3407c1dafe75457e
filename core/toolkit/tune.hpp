#pragma once

#include "warpfit/kernel/tuning.hpp"
#include "warpfit/toolkit/compiler_error.hpp"

#include <filesystem>
#include <functional>
#include <stop_token>

namespace warpfit {

struct TuneRequest {
    std::filesystem::path file; ///< CUDA source, PTX, or a binary or folder that holds PTX.
    /// A symbol, a demangled name, or either without its parameters. It may be empty if there is only one kernel.
    std::string kernelName;
    Device device;
    LaunchChoice choice;
    std::vector<std::string> nvccFlags;
    bool dropsOwnBounds = false;       ///< Compiles as if the kernel had no __launch_bounds__ or __maxnreg__.
    bool prefersChosenThreads = false; ///< Over the kernel's launch bound, where that allows them.
    Target::Variant variant = Target::Variant::Plain; ///< What source is compiled for, unless the flags say.
    /// A compile_commands.json or its folder. If empty, one is looked for near the source; "none" stops that.
    std::filesystem::path compileCommands;
};

bool isCudaSource(const std::filesystem::path& file);

/// Recompiles the kernel at each register cap where occupancy steps, on all cores and with no GPU.
/// Throws InputError, CompilerError, UnavailableError and Cancelled.
Tuning tuneKernel(const TuneRequest& request, const std::stop_token& stop = {},
                  const std::function<void(double share)>& onProgress = {});

} // namespace warpfit
