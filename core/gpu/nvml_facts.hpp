#pragma once

#include "warpfit/device/device.hpp"
#include "warpfit/gpu/nvml.hpp"

#include <span>
#include <vector>

namespace warpfit {

/// What NVML says of one GPU, or of one of its MIG slices. A slice has its GPU's board facts too.
Device nvmlDevice(const nvml::Library& library, nvml::Handle gpu, nvml::Handle slice = nullptr);

/// Which of `listed` is `device`: by UUID, else by PCI address, and never by number.
std::optional<std::size_t> findNvmlDevice(const Device& device, std::span<const Device> listed);

/// Adds NVML's facts to CUDA's devices, and returns the devices that only NVML lists.
std::vector<Device> mergeNvmlDevices(std::vector<Device>& cudaDevices, std::span<const Device> listed,
                                     bool mayBeHidden);

} // namespace warpfit
