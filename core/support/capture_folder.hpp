#pragma once

#include <string_view>

// A capture folder holds gigabytes of a program's data. Of all that, only its recording is ever opened as input.
namespace warpfit {

/// A folder with a file of this name is a capture.
inline constexpr std::string_view captureMarkerName = "warpfit-capture";
inline constexpr std::string_view captureRecordingName = "recording.json";

} // namespace warpfit
