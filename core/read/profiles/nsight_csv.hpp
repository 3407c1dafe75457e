#pragma once

#include "warpfit/read/sink.hpp"

// The raw or details page of `ncu --csv`, among whatever the profiled program printed; or the window's export.
namespace warpfit {

bool hasNsightCsv(std::string_view head);
void readNsightCsv(const InputFile& input, Sink& sink);

} // namespace warpfit
