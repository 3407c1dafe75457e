#pragma once

#include "warpfit/kernel/kernel_run.hpp"
#include "warpfit/toolkit/assembly.hpp"

namespace warpfit {

/// A kernel's PTX, as found in a file that is no source.
struct StoredPtx {
    /// Its symbol, and what Triton decided. With `isBuilt`, also the figures of the file's machine code.
    Kernel kernel;
    bool isBuilt = false;
    KernelRunPointer run;
    std::string builtWith; ///< The version of ptxas; empty if it is unknown.
    Assembly assembly;     ///< With no ptxas yet.
    std::vector<std::string> notes;
};

/// For any of Triton's files for a kernel, its cubin or else its PTX; any other path as it is. Throws InputError.
std::filesystem::path tritonCodeFor(const std::filesystem::path& path);

/// Looks in PTX, binaries, any of Triton's files for a kernel, recordings with kept code, and folders of these.
/// Throws InputError, which says what to name instead, and Cancelled.
StoredPtx findStoredPtx(const std::filesystem::path& path, std::string_view kernelName, ComputeCapability device,
                        const std::stop_token& stop);

/// The same, with its ptxas chosen and the user's flags applied. It also throws CompilerError and UnavailableError.
StoredPtx compilablePtx(const std::filesystem::path& file, std::string_view kernelName, ComputeCapability device,
                        std::span<const std::string> nvccFlags, const std::stop_token& stop);

} // namespace warpfit
