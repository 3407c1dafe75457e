#pragma once

#include "app/python/record.hpp"

#include <filesystem>
#include <optional>
#include <vector>

// Replay needs processes of its own, so the module leaves it to warpfit-cli.
namespace warpfit::python {

/// The keywords of warpfit.replay() that become options. Each can be None.
struct ReplayKeywords {
    nb::handle kernels;
    nb::handle code;
    nb::handle keepCapture;
    nb::handle skipSeconds;
    nb::handle durationSeconds;
};

/// Of the keyword `kernels`: None, a name or a list of them.
std::vector<std::string> kernelNamesIn(nb::handle kernels);

/// What follows `warpfit-cli replay -o FILE`, for a command or a capture folder. Absent if `subject` is a result,
/// which needs only reading. Throws InputError for a keyword that has no effect on such a subject.
std::optional<nb::list> replayArguments(nb::handle subject, const ReplayKeywords& keywords);

/// Runs it with this process's streams, and returns its status, or minus the signal that ended it. If a signal's
/// handler raises, as Ctrl+C's does, it is ended before that exception comes out. Throws UnavailableError.
int runReplay(const std::filesystem::path& resultFile, const nb::list& arguments);

} // namespace warpfit::python
