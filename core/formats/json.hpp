#pragma once

#include "warpfit/device/device.hpp"

#include <nlohmann/json.hpp>

#include <optional>
#include <string>
#include <string_view>

// For the formats' own use; the library's public headers do not expose the JSON library.
namespace warpfit {

using JsonValue = nlohmann::ordered_json;

template <typename T>
JsonValue orNull(const std::optional<T>& value) {
    return value ? JsonValue(*value) : JsonValue();
}

/// `member` of an optional struct, or null.
template <typename T, typename Member>
JsonValue orNull(const std::optional<T>& value, Member member) {
    return value ? JsonValue(std::invoke(member, *value)) : JsonValue();
}

JsonValue toJson(const Value& value);

/// On one line.
std::string compactText(const JsonValue& json);

/// Indented, with a line end.
std::string documentText(const JsonValue& json);

// A flat object as a row of CSV, so that the two formats cannot drift apart.
std::vector<std::string> memberNames(const JsonValue& object);
std::vector<std::string> memberCells(const JsonValue& object);

/// Throws InputError, which names the line and column.
JsonValue parseJson(std::string_view text);

/// Absent unless it is a whole number that fits.
std::optional<std::int64_t> asInteger(const JsonValue& json);

/// False for null too.
bool hasMember(const JsonValue& object, const std::string& key);

// These throw InputError if `object` lacks the member or it has another type.
const JsonValue& requiredMember(const JsonValue& object, const std::string& key, JsonValue::value_t type);
std::string textMember(const JsonValue& object, const std::string& key);
std::int64_t integerMember(const JsonValue& object, const std::string& key);

/// Throws InputError if the document's "format_version" is newer than `newestKnown`.
void checkFormatVersion(const JsonValue& document, int newestKnown);

} // namespace warpfit
