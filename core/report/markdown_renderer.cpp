#include "warpfit/report/renderers.hpp"

#include "warpfit/support/parallel.hpp"
#include "warpfit/support/text.hpp"

#include <ostream>
#include <utility>

namespace warpfit {
namespace {

bool isLetterOrDigit(char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// A mention, an issue's number or an address. Forges link those whatever is escaped, so a character must come between.
bool startsAutomaticLink(const std::string& line, std::size_t at) {
    const char next = line[at + 1];
    const bool isNumberNext = next >= '0' && next <= '9';
    const auto wordBefore = [&] {
        constexpr std::size_t longestWordBytes = 256;
        const std::string_view before =
            std::string_view(line).substr(0, at).substr(at - std::min(at, longestWordBytes));
        return lowerCase(before.substr(before.find_last_of(" (") + 1));
    };
    switch (line[at]) {
    case '@': return isLetterOrDigit(next);
    case ':': return next == '/';
    case '#': return isNumberNext && (wordBefore().empty() || contains(wordBefore(), "/"));
    case '-': return isNumberNext && wordBefore() == "gh";
    case '.': return isLetterOrDigit(next) && wordBefore() == "www";
    default: return false;
    }
}

std::string lineOf(const Row& row) {
    std::string line = "|";
    for (const std::string& cell : row) {
        line += ' ' + escapeMarkdown(cell) + " |";
    }
    return line + '\n';
}

void writeMarkdownBlock(std::ostream& out, const Rows& rows) {
    out << lineOf(rows.header) << lineOf(Row(rows.header.size(), "---"));
    writeInOrder(out, rows.count, [&rows](std::size_t i) { return lineOf(rows.at(i)); });
}

void writeMarkdownBlock(std::ostream& out, const Heading& heading) {
    out << "### " << escapeMarkdown(heading.text) << '\n';
}

void writeMarkdownBlock(std::ostream& out, const Paragraph& paragraph) {
    if (!paragraph.lead.empty()) {
        out << "**" << escapeMarkdown(paragraph.lead) << "**";
    }
    std::string_view separator;
    for (const std::string& line : paragraph.lines) {
        out << std::exchange(separator, "\n") << escapeMarkdown(line) << '\n';
    }
}

void writeMarkdownBlock(std::ostream& out, const List& list) {
    out << "**" << escapeMarkdown(list.title) << "**\n\n";
    for (const std::string& item : list.items) {
        out << "- " << escapeMarkdown(item) << '\n';
    }
}

void writeMarkdownBlock(std::ostream& out, const Preformatted& block) {
    out << "    " << replaced(trimmed(block.text), "\n", "\n    ") << '\n';
}

} // namespace

void writeMarkdown(std::ostream& out, const Report& report) {
    forEachBlock(out, report.prose(Medium::Page), [&out](const auto& block) { writeMarkdownBlock(out, block); });
}

std::string escapeMarkdown(std::string_view text) {
    const std::string line = singleLine(text);
    std::string escaped;
    for (std::size_t i = 0; i < line.size(); ++i) {
        // An underscore inside a word is plain text, and names are easier to read without the escape.
        const bool insideWord = i > 0 && isLetterOrDigit(line[i - 1]) && isLetterOrDigit(line[i + 1]);
        if (std::string_view("\\`*[]<>|&~$#").find(line[i]) != std::string_view::npos ||
            (line[i] == '_' && !insideWord)) {
            escaped += '\\';
        }
        escaped += line[i];
        if (startsAutomaticLink(line, i)) {
            escaped += "\u200B";
        }
    }
    return escaped;
}

} // namespace warpfit
