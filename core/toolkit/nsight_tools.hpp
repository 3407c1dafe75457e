#pragma once

#include "warpfit/read/open_file.hpp"
#include "warpfit/toolkit/ncu.hpp"
#include "warpfit/toolkit/nsys.hpp"

namespace warpfit {

/// Lets Nsight's own reports be opened, by running ncu and nsys.
inline OpenOptions withNsightTools(OpenOptions options) {
    options.importNsightReport = importNsightReport;
    options.exportSystemsReport = exportSystemsReport;
    return options;
}

} // namespace warpfit
