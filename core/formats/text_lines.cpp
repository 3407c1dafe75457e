#include "warpfit/formats/text_lines.hpp"

#include "warpfit/support/text.hpp"

#include <algorithm>

namespace warpfit {
namespace {

constexpr std::string_view noBreakSpace = "\u00A0";

void clean(std::string_view raw, std::string& line) {
    line.clear();
    while (!raw.empty()) {
        if (raw.starts_with("\x1B[")) {
            raw.remove_prefix(std::min(raw.find_first_not_of("0123456789;?", 2), raw.size() - 1) + 1);
            continue;
        }
        const bool wide = raw.starts_with(noBreakSpace);
        const bool blank = wide || raw.front() == ' ' || raw.front() == '\t';
        if (!blank || !line.ends_with(' ')) {
            line += blank ? ' ' : raw.front();
        }
        raw.remove_prefix(wide ? noBreakSpace.size() : 1);
    }
}

} // namespace

void forEachLine(std::string_view text, const std::function<void(std::string_view, int)>& visit) {
    std::string line;
    for (int number = 1; !text.empty(); ++number) {
        const auto length = static_cast<std::size_t>(
            std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin());
        clean(text.substr(0, length), line);
        visit(trimmed(line), number);
        text.remove_prefix(std::min(text.size(), length + (text.substr(length).starts_with("\r\n") ? 2 : 1)));
    }
}

} // namespace warpfit
