#pragma once

#include "warpfit/build/runs_on.hpp"
#include "warpfit/report/report.hpp"

namespace warpfit {

Report runsOnReport(const std::shared_ptr<const RunsOn>& runs);

} // namespace warpfit
