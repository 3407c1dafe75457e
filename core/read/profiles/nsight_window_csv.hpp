#pragma once

#include "warpfit/read/sink.hpp"

// The CSV that Nsight Compute's window exports: units in the names, and a row or a column for each launch.
namespace warpfit {

bool hasNsightWindowCsv(std::string_view head);
/// False if the input is something else.
bool readNsightWindowCsv(const InputFile& input, Sink& sink);

} // namespace warpfit
