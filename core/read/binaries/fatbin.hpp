#pragma once

#include "warpfit/read/binaries/fatbin_layout.hpp"
#include "warpfit/read/sink.hpp"

namespace warpfit {

/// Chooses the code that the driver would, unpacks it on all cores, and says what gave no kernels.
/// `isLoadedAsItIs` is false for code that waits for the device linker.
void readFatbins(const InputFile& input, const Bytes& fatbins, bool isLoadedAsItIs, Sink& sink);

inline void readLooseFatbin(const InputFile& input, Sink& sink) {
    readFatbins(input, input.bytes, false, sink);
}

} // namespace warpfit
