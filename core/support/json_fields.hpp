#pragma once

#include "warpfit/support/json.hpp"

// JSON for structs that only Warpfit reads back. Each lists its members once, in `fields(self, visit)`. Reading throws
// JsonValue::exception.
namespace warpfit {

template <typename Struct>
concept HasFields = requires(Struct value) { Struct::fields(value, [](const char*, auto&) {}); };

// NOLINTBEGIN(readability-identifier-naming): the library finds them by these names
template <HasFields Struct>
void to_json(JsonValue& json, const Struct& value) {
    Struct::fields(value, [&json](const char* key, const auto& member) { json[key] = member; });
}

template <HasFields Struct>
void from_json(const JsonValue& json, Struct& value) {
    Struct::fields(value, [&json](const char* key, auto& member) { json.at(key).get_to(member); });
}
// NOLINTEND(readability-identifier-naming)

} // namespace warpfit
