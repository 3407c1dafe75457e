#pragma once

#include "warpfit/read/sink.hpp"

// What ncu prints to a terminal: all of it, or a pasted part.
namespace warpfit {

bool hasNsightText(std::string_view head);
void readNsightText(const InputFile& input, Sink& sink);

} // namespace warpfit
