#pragma once

#include "warpfit/profile/profile_recorder.hpp"

namespace warpfit {

/// For a file that gives only a GPU's name: the catalog's figures, or else the name alone. A note says which.
Device gpuByName(std::string_view name, std::optional<int> ordinal, ProfileRecorder& recorder);

/// Absent unless the number can be a CUDA ordinal.
std::optional<int> asOrdinal(std::optional<std::int64_t> number);

} // namespace warpfit
