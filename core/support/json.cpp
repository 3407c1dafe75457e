#include "warpfit/support/json.hpp"

#include "warpfit/support/parallel.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <cstring>
#include <sstream>
#include <utility>

namespace warpfit {
namespace {

std::string dumped(const JsonValue& json, int indent) {
    std::string text = json.dump(indent, ' ', false, JsonValue::error_handler_t::replace);
    if (isAscii(text)) {
        return text;
    }
    return withControlsReplaced(std::move(text),
                                [](char32_t code) { return fmt::format("\\u{:04x}", std::uint32_t{code}); });
}

} // namespace

std::string compactText(const JsonValue& json) {
    return dumped(json, -1);
}

void appendQuoted(std::string& text, const std::string& words) {
    constexpr const char* plain =
        " !#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[]^_`abcdefghijklmnopqrstuvwxyz{|}~";
    if (std::strspn(words.c_str(), plain) == words.size()) {
        text.append("\"").append(words).append("\"");
    } else {
        text += compactText(words);
    }
}

void writeJson(std::ostream& out, const JsonDocument& document) {
    std::string_view separator = "{\n";
    if (!document.head.empty()) {
        const std::string head = dumped(document.head, 2);
        out << std::string_view(head).substr(0, head.rfind('\n'));
        separator = ",\n";
    }
    for (const JsonList& list : document.lists) {
        out << std::exchange(separator, ",\n") << "  " << compactText(list.key) << ": [";
        writeInOrder(out, list.count, [&list](std::size_t i) {
            return (i == 0 ? "\n    " : ",\n    ") + (list.at ? compactText(list.at(i)) : list.textAt(i));
        });
        out << (list.count == 0 ? "]" : "\n  ]");
    }
    out << "\n}\n";
}

std::string documentText(const JsonDocument& document) {
    std::ostringstream text;
    writeJson(text, document);
    return std::move(text).str();
}

} // namespace warpfit
