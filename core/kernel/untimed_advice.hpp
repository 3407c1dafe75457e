#pragma once

#include "warpfit/kernel/kernel_origin.hpp"
#include "warpfit/occupancy/advice.hpp"

// What goes with advice that nobody has timed: what it may cost, and how to time it.
namespace warpfit {

inline constexpr std::string_view untimedWarning = "This is what fits, and more warps are not always faster.";

/// A sentence for each kind of change among them, other than fewer registers, which `spillWarning` is for.
std::vector<std::string> costsOf(const Launch& launch, std::span<const Advice> advice, KernelOrigin origin);

/// "warpfit-cli replay --kernel scale -- COMMAND", for a POSIX shell. The name is demangled, and may be empty.
std::string replayCommandFor(std::string_view kernelName);

/// "To measure it: " and that command.
std::string howToMeasure(std::string_view kernelName);

} // namespace warpfit
