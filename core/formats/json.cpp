#include "warpfit/formats/json.hpp"

#include "warpfit/formats/input_limits.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <limits>

namespace warpfit {
namespace {

/// Copying JSON values recurses, and an object that keeps its order takes quadratic time to fill.
void checkShape(std::string_view text) {
    std::vector<std::int64_t> memberCounts;
    bool inString = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (inString) {
            i += c == '\\' ? 1 : 0;
            inString = c != '"';
        } else if (c == '"') {
            inString = true;
        } else if (c == '[' || c == '{') {
            memberCounts.push_back(0);
            input_limits::check(memberCounts.size(), input_limits::jsonNesting, "levels of nested JSON");
        } else if ((c == ']' || c == '}') && !memberCounts.empty()) {
            memberCounts.pop_back();
        } else if (c == ':' && !memberCounts.empty()) {
            input_limits::check(++memberCounts.back(), input_limits::jsonMembers, "members in one JSON object");
        }
    }
}

} // namespace

JsonValue toJson(const Value& value) {
    return std::visit([](const auto& held) { return JsonValue(held); }, value);
}

std::string compactText(const JsonValue& json) {
    return json.dump(-1, ' ', false, JsonValue::error_handler_t::replace);
}

std::string documentText(const JsonValue& json) {
    return json.dump(2, ' ', false, JsonValue::error_handler_t::replace) + '\n';
}

std::vector<std::string> memberNames(const JsonValue& object) {
    std::vector<std::string> names;
    for (const auto& member : object.items()) {
        names.push_back(member.key());
    }
    return names;
}

std::vector<std::string> memberCells(const JsonValue& object) {
    std::vector<std::string> cells;
    for (const JsonValue& value : object) {
        if (value.is_array()) {
            cells.push_back(joined(memberCells(value), " "));
        } else if (value.is_string()) {
            cells.push_back(value.get<std::string>());
        } else {
            cells.push_back(value.is_null() ? "" : compactText(value));
        }
    }
    return cells;
}

JsonValue parseJson(std::string_view text) {
    input_limits::check(text.size(), input_limits::jsonBytes, "bytes of JSON");
    checkShape(text);
    try {
        return JsonValue::parse(text, nullptr, true, /*ignore_comments=*/true);
    } catch (const JsonValue::exception& error) {
        std::string_view reason = error.what();
        reason.remove_prefix(reason.find("] ") + 2);
        throw InputError(fmt::format("not valid JSON: {}", singleLine(reason.substr(0, reason.find("; last read")))));
    }
}

const JsonValue& requiredMember(const JsonValue& object, const std::string& key, JsonValue::value_t type) {
    const auto found = object.find(key);
    if (found == object.end() || found->type() != type) {
        throw InputError(fmt::format("{} is missing, or is no {}", inQuotes(key), JsonValue(type).type_name()));
    }
    return *found;
}

std::string textMember(const JsonValue& object, const std::string& key) {
    return requiredMember(object, key, JsonValue::value_t::string).get<std::string>();
}

std::optional<std::int64_t> asInteger(const JsonValue& json) {
    const bool fits =
        json.is_number_integer() &&
        (!json.is_number_unsigned() || json.get<std::uint64_t>() <= std::numeric_limits<std::int64_t>::max());
    return fits ? std::optional(json.get<std::int64_t>()) : std::nullopt;
}

bool hasMember(const JsonValue& object, const std::string& key) {
    const auto found = object.find(key);
    return found != object.end() && !found->is_null();
}

std::int64_t integerMember(const JsonValue& object, const std::string& key) {
    const auto number = hasMember(object, key) ? asInteger(object[key]) : std::nullopt;
    if (!number) {
        throw InputError(fmt::format("{} is missing, or is no whole number", inQuotes(key)));
    }
    return *number;
}

void checkFormatVersion(const JsonValue& document, int newestKnown) {
    const std::int64_t version = integerMember(document, "format_version");
    if (version < 1 || version > newestKnown) {
        throw InputError(fmt::format("it has format version {}, and this Warpfit reads up to {}{}", version,
                                     newestKnown, version > newestKnown ? "; update Warpfit" : ""));
    }
}

} // namespace warpfit
