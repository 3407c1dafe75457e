#pragma once

#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/occupancy/occupancy.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace warpfit {

inline constexpr std::string_view spillWarning =
    "Fewer registers can cause spills, which may cost more than the added warps gain; check ptxas -v.";

struct Advice {
    Launch launch; ///< With the advice applied.
    std::vector<Input> changed;
    Occupancy occupancy;
    bool maySpill = false;
};

/// For each input, the nearest value that raises occupancy, best gain first. Where limits tie, it adds the
/// change to several inputs that lifts them all. A launch that cannot run gets the nearest ones that can.
/// There is none for a grid whose blocks are all resident at once: more room would stay empty.
std::vector<Advice> adviceFor(const GpuLimits& limits, const Launch& launch);

/// "64 registers", "64 registers with 48 KiB dynamic shared".
std::string describeChange(const Advice& advice);

/// "64 registers gives 50 % (4 blocks)"
std::string describe(const Advice& advice);

} // namespace warpfit
