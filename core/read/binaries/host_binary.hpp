#pragma once

#include "warpfit/read/sink.hpp"

// Executables, objects and shared libraries.
namespace warpfit {

/// For Linux.
void readHostBinary(const InputFile& input, Sink& sink);

bool isWindowsBinary(std::string_view head);
void readWindowsBinary(const InputFile& input, Sink& sink);

} // namespace warpfit
