#pragma once

#include "warpfit/occupancy/occupancy.hpp"

#include <string>
#include <vector>

namespace warpfit {

struct Note {
    std::string code; ///< Stable, for scripts.
    std::string message;
    bool preventsLaunch = false;

    bool operator==(const Note&) const = default;
};

/// Each limit that the launch breaks and by how much, then what else its result depends on.
std::vector<Note> notesFor(const GpuLimits& limits, const Launch& launch);

} // namespace warpfit
