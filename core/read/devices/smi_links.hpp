#pragma once

#include "warpfit/read/devices/smi_listings.hpp"

// Lines that stand alone: those of `nvidia-smi nvlink -s` under a GPU's name, and the one in place of a lost GPU.
namespace warpfit::smi {

/// It follows "Unable to determine", or "detect".
inline constexpr std::string_view noHandleMark = " the device handle for ";

/// `line` has its blanks folded.
bool isLinkOrLostLine(std::string_view line);

/// False if it is neither. `isWhole` is false for a last line without a line end, which may be cut.
bool takeLinkOrLostLine(std::string_view line, bool isWhole, Listings& listings);

} // namespace warpfit::smi
