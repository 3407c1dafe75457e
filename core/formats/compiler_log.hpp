#pragma once

#include "warpfit/kernel/kernel.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace warpfit {

struct CompilerLog {
    bool hasCompilerOutput = false; ///< Otherwise the text is something else.
    std::vector<Kernel> kernels;
    std::vector<std::string> warnings;
    std::vector<std::string> errors; ///< Lines that could not be read.
};

/// Reads the lines of `ptxas -v`, `nvlink -v` and `cuobjdump -res-usage` out of a log, whatever precedes them.
CompilerLog readCompilerLog(std::string_view text);

} // namespace warpfit
