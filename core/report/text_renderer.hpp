#pragma once

#include "warpfit/report/report.hpp"

namespace warpfit {

void writeText(std::ostream& out, const Report& report);

} // namespace warpfit
