#pragma once

#include "warpfit/read/sink.hpp"

namespace warpfit {

/// Hands each fatbin that has kernels to the ModuleTaker. Beside the code of its devices, it
/// unpacks only modules that are small enough to be empty, and one cubin of each target for its Toolkit.
void listFatbinModules(const InputFile& input, const Bytes& fatbins, bool isLoadedAsItIs, Sink& sink);

} // namespace warpfit
