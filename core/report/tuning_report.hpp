#pragma once

#include "warpfit/kernel/tuning.hpp"
#include "warpfit/report/table.hpp"

namespace warpfit {

std::string tuningReport(const Device& device, const Tuning& tuning, Format format);

/// For reading: the kernel as written, and then each step.
Table tuningTable(const Tuning& tuning);

} // namespace warpfit
