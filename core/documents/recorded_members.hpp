#pragma once

#include "warpfit/kernel/kernel_run.hpp"
#include "warpfit/support/json_reader.hpp"

#include <algorithm>
#include <limits>

// Members of a recording's objects. The readers throw InputError, which names the key.
namespace warpfit {

/// Sums of many such figures stay far from overflow.
inline constexpr std::int64_t largestRecordedFigure = 1'000'000'000'000'000'000;

/// From 0 to `most`.
std::int64_t figureMember(const JsonValue& object, const std::string& key, std::int64_t most = largestRecordedFigure);

template <typename Integer = int>
std::optional<Integer> optionalFigure(const JsonValue& object, const std::string& key,
                                      std::int64_t most = largestRecordedFigure) {
    most = std::min<std::int64_t>(most, std::numeric_limits<Integer>::max());
    return hasMember(object, key) ? std::optional(static_cast<Integer>(figureMember(object, key, most))) : std::nullopt;
}

bool flagMember(const JsonValue& object, const std::string& key);
std::optional<Extent> optionalExtent(const JsonValue& object, const std::string& key);
/// It is joined to a folder, and must not lead out of that.
std::optional<std::string> optionalFileName(const JsonValue& object, const std::string& key);
std::vector<std::string> textsMember(const JsonValue& object, const std::string& key);

/// Null for an empty text.
JsonValue textOrNull(const std::string& text);

/// What the driver tells of a launch: no barriers and no stack.
JsonValue recordedShapeJson(const LaunchShape& shape);
LaunchShape readRecordedShape(const JsonValue& object);

} // namespace warpfit
