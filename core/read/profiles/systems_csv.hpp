#pragma once

#include "warpfit/read/sink.hpp"

// The cuda_gpu_trace report of `nsys stats`, as CSV.
namespace warpfit {

bool hasSystemsCsv(std::string_view head);
void readSystemsCsv(const InputFile& input, Sink& sink);

} // namespace warpfit
