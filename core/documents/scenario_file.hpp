#pragma once

#include "warpfit/occupancy/analysis.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace warpfit {

inline constexpr std::size_t mostPinnedScenarios = 8;

/// The work on the Occupancy page.
struct ScenarioSet {
    Scenario current;
    std::vector<Scenario> pinned;

    bool operator==(const ScenarioSet&) const = default;
};

std::string writeScenarioFile(const ScenarioSet& set);

/// Throws InputError, also for a newer format version.
ScenarioSet readScenarioFile(std::string_view text);

} // namespace warpfit
