#pragma once

#include "warpfit/read/sink.hpp"

// Nsight Compute's own report, which only ncu can read.
namespace warpfit {

bool isNsightReport(std::string_view head);
void readNsightReport(const InputFile& input, Sink& sink);

} // namespace warpfit
