#pragma once

#include "warpfit/read/sink.hpp"

// The lines of `ptxas -v`, `nvlink -v` and `cuobjdump -res-usage` in a log, whatever precedes them.
namespace warpfit {

bool hasCompilerLines(std::string_view head);
void readCompilerLog(const InputFile& input, Sink& sink);

} // namespace warpfit
