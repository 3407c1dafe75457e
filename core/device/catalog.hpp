#pragma once

#include "warpfit/device/device.hpp"

#include <span>
#include <string_view>

namespace warpfit {

/// A GPU's name without the words NVIDIA, GeForce and Tesla: "RTX 4090".
std::string shortName(std::string name);

/// Named GPUs, as one board of each reported itself.
std::span<const Device> catalogGpus();

/// One device for each row of the architecture table, oldest first.
std::span<const Device> catalogArchitectures();

/// An architecture ("sm_90", "9.0"), a GPU's whole name or a fixed alias; null for anything else.
/// Names ignore case, spaces, hyphens and the words NVIDIA, GeForce and Tesla.
const Device* findInCatalog(std::string_view name);

/// Like findInCatalog(), but throws InputError with the nearest names.
const Device& catalogDevice(std::string_view name);

} // namespace warpfit
