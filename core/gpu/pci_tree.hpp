#pragma once

#include "warpfit/device/host.hpp"

#include <filesystem>

namespace warpfit {

/// Adds what Linux knows of the boards' places: their NUMA nodes and CPUs, the network cards, and the routes that NVML
/// did not give. It reads nothing from the devices themselves.
void addPciTree(const std::filesystem::path& sysfs, Host& host);

} // namespace warpfit
