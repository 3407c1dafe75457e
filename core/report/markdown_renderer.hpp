#pragma once

#include "warpfit/report/report.hpp"

namespace warpfit {

void writeMarkdown(std::ostream& out, const Report& report);

} // namespace warpfit
