#pragma once

#include "warpfit/device/device.hpp"

#include <optional>
#include <string_view>
#include <vector>

// The "label: value" lines of deviceQuery and deviceQueryDrv, from CUDA 2 to 13.
namespace warpfit::device_query {

struct Label;

struct LabelledLine {
    const Label* label;
    std::string_view value;
};

/// Whatever precedes the label. The line must be in lower case, with single spaces.
std::optional<LabelledLine> findLabel(std::string_view line);

using Values = std::vector<std::pair<std::string_view, std::int64_t>>;

/// By property key. Empty if the value is missing or garbled.
Values valuesOf(const LabelledLine& line);

} // namespace warpfit::device_query
