#pragma once

#include "warpfit/documents/capture_file.hpp"
#include "warpfit/replay/replay_session.hpp"
#include "warpfit/toolkit/assembly.hpp"

// The code that a captured kernel can be replayed with. All of it throws InputError, CompilerError, UnavailableError
// and Cancelled.
namespace warpfit {

/// A kernel's machine code, and what it can be compiled from again.
struct KernelBuild {
    AssembledKernel code;
    std::optional<Assembly> assembly;
    bool hasOwnBounds = false;
    std::vector<std::string> notes;
    std::optional<AssembledKernel> recompiled; ///< What the assembly gives with no change, if that is other code.

    /// With `directives` in place of its own bounds, as __maxnreg__ would be. Triton's block size stays.
    [[nodiscard]] AssembledKernel compiledWith(std::string_view directives, const std::stop_token& stop) const;
    [[nodiscard]] AssembledKernel cappedAt(int registers, const std::stop_token& stop) const;
};

/// Whether the two have the same instructions and registers.
bool isSameCode(const AssembledKernel& one, const AssembledKernel& other);

/// The captured code. Its PTX comes from the cubin or, unless it is a library's, from the program's files.
KernelBuild capturedBuild(const std::filesystem::path& folder, const CapturedWork& work, const CapturedStep& step,
                          KernelOrigin origin, ComputeCapability device, const std::stop_token& stop);

/// A user's file with other builds of kernels. Source is compiled once for all of them.
class CodeFile {
public:
    CodeFile(std::filesystem::path file, ReplayOptions options);

    [[nodiscard]] const std::filesystem::path& file() const { return m_file; }
    /// Those that it was compiled from, as far as they are known yet.
    [[nodiscard]] std::vector<std::filesystem::path> sources() const;
    /// Absent if it has no kernel of that name.
    std::optional<KernelBuild> buildOf(const Kernel& captured, const Target& target, const std::stop_token& stop);

private:
    std::filesystem::path m_file;
    ReplayOptions m_options;
    std::optional<Assembly> m_compiled;
};

} // namespace warpfit
