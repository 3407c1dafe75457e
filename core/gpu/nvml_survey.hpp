#pragma once

#include "warpfit/gpu/enumerate.hpp"

namespace warpfit {

enum class SurveyDepth : std::uint8_t { Devices, Health };

struct NvmlSurvey {
    std::vector<Device> devices; ///< Every GPU that answered, each followed by its slices.
    Host machine;                ///< Its boards and wiring.
    std::optional<std::string> problem;
};

/// Asks all GPUs at once, each on a thread of its own, so that one that hangs hides no other. Throws UnavailableError.
NvmlSurvey surveyNvml(const DriverLocation& location, SurveyDepth depth);

} // namespace warpfit
