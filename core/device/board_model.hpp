#pragma once

#include "warpfit/device/board.hpp"

// What a board's model is built with. It says which readings to expect, and never stands in for one.
namespace warpfit {

/// An SXM module, whose NVLinks are part of the server and need no bridge.
bool isSxmModule(std::string_view name);
bool isLaptopGpu(std::string_view name);
/// Where a model is wired with fewer lanes than the 16 that its driver may report as the most.
std::optional<std::int64_t> lanesOfModel(std::string_view name);
/// It reaches its CPU over NVLink-C2C or shares its chip, so its PCIe link carries no data.
bool isJoinedToCpu(std::string_view name);

/// Over all links and both directions; 0 for a model that has none. Absent where the catalog cannot tell.
std::optional<std::int64_t> publishedNvLinkBytesPerSecond(const Board& board);

} // namespace warpfit
