#pragma once

#include "warpfit/documents/recording.hpp"
#include "warpfit/replay/replay_session.hpp"

namespace warpfit {

struct ReplayRequest {
    std::filesystem::path captureFolder;
    std::vector<std::string> kernelNames; ///< Empty for all that were captured.
    /// With these, a kernel that has been swept with its PTX is not swept again.
    std::vector<std::filesystem::path> codeFiles;
    ReplayOptions options;
};

struct ReplayProblems {
    std::vector<std::string> messages;
    std::string compilerOutput;
    bool isGpuUnavailable = false;
};

/// Times the captured kernels of a recording, most time first, and puts the results into it. `onKernel` is called
/// before each. What goes wrong with one kernel or file does not stop the others. Throws Cancelled, and the recording
/// then has what was measured so far.
ReplayProblems
replayKernels(Recording& recording, const ReplayRequest& request, const std::stop_token& stop,
              const std::function<void(const Replay& next, std::size_t place, std::size_t count)>& onKernel);

/// Without the replays that none of the names means, if there are any names.
Recording onlyNamedReplays(Recording recording, const std::vector<std::string>& kernelNames);

/// A message for each name that means none of the recording's replayed or captured kernels.
std::vector<std::string> unmatchedNames(const Recording& recording, const std::vector<std::string>& kernelNames);

} // namespace warpfit
