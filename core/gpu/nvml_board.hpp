#pragma once

#include "warpfit/device/board.hpp"
#include "warpfit/gpu/nvml.hpp"

namespace warpfit {

struct NvmlBoard {
    Board board;
    std::vector<std::string> peerAddresses; ///< Of the far end of each active NVLink.
};

/// Adds the readings of a GPU's health to what `device` has. It watches for a fifth of a second, since counters say
/// something only as they rise.
NvmlBoard readBoard(const nvml::Library& library, nvml::Handle gpu, const Device& device);

/// Absent unless the status means that the whole GPU is out of order.
std::optional<std::string> nvmlFailure(nvml::Status status);

} // namespace warpfit
