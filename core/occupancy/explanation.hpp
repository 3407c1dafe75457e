#pragma once

#include "warpfit/occupancy/occupancy.hpp"

#include <optional>
#include <string>
#include <vector>

namespace warpfit {

struct ExplanationSection {
    std::string title;
    std::optional<Limiter> limiter; ///< The limit that the section works out, if it is one.
    std::vector<std::string> lines;
};

/// The model's arithmetic, step by step, with the launch's own numbers.
std::vector<ExplanationSection> explain(const GpuLimits& limits, const Launch& launch);

} // namespace warpfit
