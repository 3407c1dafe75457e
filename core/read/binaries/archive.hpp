#pragma once

#include "warpfit/read/sink.hpp"

// Static libraries, and zip files such as Python wheels.
namespace warpfit {

bool isArchive(std::string_view head);
void readArchive(const InputFile& input, Sink& sink);

} // namespace warpfit
