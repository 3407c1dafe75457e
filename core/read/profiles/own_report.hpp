#pragma once

#include "warpfit/read/sink.hpp"

namespace warpfit {

/// A profiler's own file, which only its program can turn into something that we read.
struct OwnReport {
    std::string_view profiler;
    std::string_view exampleName; ///< For the command, where the input has no path.
    std::string (*exportCommand)(const std::filesystem::path&);

    /// False for a member of a folder or archive, which it passes over. Throws InputError, with the command to run,
    /// if there is no exporter or no file to give it.
    bool isToBeExported(const InputFile& input, bool hasExporter, Sink& sink) const;
};

} // namespace warpfit
