#pragma once

#include "warpfit/report/lines_text.hpp"
#include "warpfit/report/report.hpp"

namespace warpfit {

struct LinesReportOptions {
    bool showsLibraries = false; ///< In text and Markdown. JSON and CSV have every line.
    std::string command;         ///< What was typed, to which --source can be added.
};

Report linesReport(KernelLines lines, const std::optional<RegisterFit>& fit, const LinesReportOptions& options);

} // namespace warpfit
