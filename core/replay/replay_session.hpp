#pragma once

#include "warpfit/kernel/replay.hpp"

#include <functional>
#include <memory>
#include <stop_token>

namespace warpfit {

class CodeFile;

struct ReplayOptions {
    std::filesystem::path cliProgram; ///< warpfit-cli, which runs the kernels in a process of its own.
    // For other builds that are source, as in TuneRequest.
    std::vector<std::string> nvccFlags;
    std::filesystem::path compileCommands;
};

/// Times variants of one captured launch. It holds the GPU from its first measurement on. One thread at a time may use
/// it, and any call can take seconds. Calls throw InputError, CompilerError, UnavailableError and Cancelled, and the
/// session stays usable. A variant that faults or never ends is a result.
class ReplaySession {
public:
    /// `replay` names its capture, and may hold earlier results. Nothing is read or run yet.
    ReplaySession(Replay replay, ReplayOptions options);
    ~ReplaySession();
    ReplaySession(const ReplaySession&) = delete;
    ReplaySession& operator=(const ReplaySession&) = delete;

    /// With all that has been measured.
    [[nodiscard]] const Replay& replay() const;

    /// Times the usual variants, in place of earlier ones. What cannot be replayed gets its reason.
    /// Where the kernel's own PTX is not found, register caps are tried on a build that measureCode() has taken.
    void sweep(const std::stop_token& stop, const std::function<void(const Replay& soFar)>& onProgress = {});

    /// Times one variant. Its `code`, if any, is one that measureCode() has taken.
    TimedVariant measure(const VariantChange& change, const std::stop_token& stop);

    /// Times the kernel of the same name in a source file, PTX or cubin. Returns the files that it was made from.
    std::vector<std::filesystem::path> measureCode(const std::filesystem::path& file, const std::stop_token& stop);
    /// The same for a file that serves several kernels. False if it lacks this one.
    bool measureCode(CodeFile& code, const std::stop_token& stop);

private:
    class State;
    std::unique_ptr<State> m_state;
};

} // namespace warpfit
