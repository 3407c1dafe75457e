#pragma once

#include <nlohmann/json.hpp>

#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <variant>

// The library's public headers do not expose the JSON library.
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

inline constexpr auto toJson = [](const auto& variant) {
    return std::visit([](const auto& held) { return JsonValue(held); }, variant);
};

/// On one line.
std::string compactText(const JsonValue& json);

/// Appends compactText(words). It is quick for words that need no escape.
void appendQuoted(std::string& text, const std::string& words);

/// An array that is too long to hold as one value. Any thread may call `at`.
struct JsonList {
    std::string key;
    std::size_t count = 0;
    std::function<JsonValue(std::size_t)> at;
    std::function<std::string(std::size_t)> textAt; ///< In its place, for items that are quicker to write directly.
};

/// An object: the members of `head`, indented, and then the lists, with one item a line.
struct JsonDocument {
    JsonValue head;
    std::vector<JsonList> lists;
};

void writeJson(std::ostream& out, const JsonDocument& document);
std::string documentText(const JsonDocument& document);

} // namespace warpfit
