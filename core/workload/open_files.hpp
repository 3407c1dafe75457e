#pragma once

#include "warpfit/read/open_file.hpp"

#include <span>
#include <variant>

namespace warpfit {

/// A kernel that Triton holds in memory, with the JSON that it writes to its cache.
struct TritonCubin {
    FileSource cubin;
    std::string metadata;
};

/// A file, or what a running program holds. A Kernel is one that the driver has described.
using Source = std::variant<FileSource, TritonCubin, Kernel>;

/// A source that gave nothing.
struct UnreadFile {
    std::string name;
    std::string reason;                ///< It names the file.
    bool needsTool = false;            ///< The file may be sound, and the program that reads it is not installed.
    std::vector<CudaError> cudaErrors; ///< Where those are all that it holds.
};

/// What some sources held when they were read together.
struct OpenedFiles {
    std::vector<OpenedFile> files;
    std::vector<UnreadFile> unread;
    std::optional<ComputeCapability> codeFor; ///< OpenOptions::device.
};

/// Goes on past a source that cannot be read. Throws Cancelled.
OpenedFiles openFiles(std::span<const Source> sources, const OpenOptions& options = {});

std::vector<Source> sourcesAt(std::span<const std::string> paths);

/// For those who take all or nothing: throws InputError or UnavailableError for the first of them.
void requireAllRead(std::span<const UnreadFile> unread);

} // namespace warpfit
