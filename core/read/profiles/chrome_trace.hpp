#pragma once

#include "warpfit/read/sink.hpp"

// The traces of PyTorch's profiler and of JAX's.
namespace warpfit {

bool isChromeTrace(std::string_view head);
void readChromeTrace(const InputFile& input, Sink& sink);

} // namespace warpfit
