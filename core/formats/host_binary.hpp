#pragma once

#include "warpfit/support/bytes.hpp"

#include <optional>

namespace warpfit {

struct FatbinSection {
    Bytes fatbins;
    bool isLoadedAsItIs = false; ///< Otherwise it waits for the device linker.
};

/// The section of a Linux executable, object or shared library that holds fatbins. Throws InputError.
std::optional<FatbinSection> fatbinSection(const Bytes& file);

} // namespace warpfit
