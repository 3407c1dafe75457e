#pragma once

#include "warpfit/read/sink.hpp"

// What Nsight Compute's occupancy calculator saves.
namespace warpfit {

bool hasNcuOcc(std::string_view head);
void readNcuOcc(const InputFile& input, Sink& sink);

} // namespace warpfit
