#include "warpfit/support/text.hpp"

#include "warpfit/support/stream.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

namespace warpfit {
namespace {

constexpr std::size_t longestQuoteBytes = 80;

bool isContinuationByte(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

std::size_t editDistance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
            diagonal = row[i];
            row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
        }
    }
    return row.back();
}

std::string lettersAndDigits(std::string_view text) {
    std::string result = lowerCase(text);
    std::erase_if(result, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
    return result;
}

} // namespace

std::string_view trimmed(std::string_view text) {
    const auto isBlank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
    while (!text.empty() && isBlank(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && isBlank(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

std::string lowerCase(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(),
                           [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c; });
    return result;
}

std::string capitalized(std::string_view text) {
    std::string result(text);
    if (!result.empty() && result[0] >= 'a' && result[0] <= 'z') {
        result[0] = static_cast<char>(result[0] - 'a' + 'A');
    }
    return result;
}

bool contains(std::string_view text, std::string_view part) {
    return findIn(text, part) != std::string_view::npos;
}

bool containsAny(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [text](std::string_view part) { return contains(text, part); });
}

std::size_t findIn(std::string_view text, std::string_view part, std::size_t from) {
    // memmem() first builds a table, which pays only in a long text.
    constexpr std::size_t longTextBytes = 1024;
    if (text.size() < from + longTextBytes || part.empty()) {
        return text.find(part, from);
    }
    const void* found =
        memmem(text.data() + from, text.size() - from, part.data(), part.size()); // NOLINT(*-data-usage)
    return found != nullptr ? static_cast<const char*>(found) - text.data() : std::string_view::npos;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

bool isAscii(std::string_view text) {
    return (std::accumulate(text.begin(), text.end(), char{}, std::bit_or<char>()) & 0x80) == 0;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> pieces;
    auto start = text.find_first_not_of(separators);
    while (start != std::string_view::npos) {
        const auto end = text.find_first_of(separators, start);
        pieces.push_back(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
    return pieces;
}

std::string joined(std::span<const std::string> items, std::string_view separator) {
    return fmt::format("{}", fmt::join(items, separator));
}

std::string listInWords(std::span<const std::string> items, std::string_view conjunction) {
    if (items.size() < 2) {
        return joined(items, "");
    }
    return fmt::format("{} {} {}", joined(items.first(items.size() - 1), ", "), conjunction, items.back());
}

std::string withControlsReplaced(std::string text, std::string (*replacementOf)(char32_t)) {
    constexpr auto ranges = std::to_array<std::pair<char32_t, char32_t>>(
        {{0x80, 0x9F}, {0x61C, 0x61C}, {0x200E, 0x200F}, {0x2028, 0x202E}, {0x2066, 0x2069}});
    constexpr const char* firstBytes = "\xC2\xD8\xE2";
    std::string result;
    std::size_t copied = 0;
    for (auto at = text.find_first_of(firstBytes); at != std::string::npos;
         at = text.find_first_of(firstBytes, at + 1)) {
        const std::string_view bytes = std::string_view(text).substr(at, text[at] == '\xE2' ? 3 : 2);
        char32_t code = static_cast<unsigned char>(bytes[0]) & 0x1FU;
        for (const char byte : bytes.substr(1)) {
            code = (code << 6U) | (static_cast<unsigned char>(byte) & 0x3FU);
        }
        if (std::ranges::any_of(ranges,
                                [code](const auto& range) { return code >= range.first && code <= range.second; })) {
            result.append(text, copied, at - copied).append(replacementOf(code));
            copied = at + bytes.size();
        }
    }
    if (copied == 0) {
        return text;
    }
    return result.append(text, copied);
}

std::string printable(std::string_view text, std::string_view kept) {
    std::string result(text);
    if (!isAscii(text)) {
        // The space keeps the first bytes from passing for a byte-order mark.
        result = replaced(replaced(decodeText(' ' + result).substr(1), "\uFFFE", "\uFFFD"), "\uFFFF", "\uFFFD");
        result = withControlsReplaced(std::move(result),
                                      [](char32_t code) -> std::string { return code < U'\u00A0' ? " " : "\uFFFD"; });
    }
    std::ranges::replace_if(
        result,
        [kept](char c) {
            return (static_cast<unsigned char>(c) < ' ' || c == 0x7F) && kept.find(c) == std::string_view::npos;
        },
        ' ');
    return result;
}

std::string shortened(std::string_view text, std::size_t mostBytes) {
    std::size_t end = std::min(text.size(), mostBytes);
    while (end > 0 && end < text.size() && isContinuationByte(text[end])) {
        --end;
    }
    return fmt::format("{}{}", text.substr(0, end), end < text.size() ? "…" : "");
}

std::string inQuotes(std::string_view text) {
    return fmt::format("\"{}\"", singleLine(shortened(text, longestQuoteBytes)));
}

std::string shellWord(std::string_view word) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";
    if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos) {
        return std::string(word);
    }
    return fmt::format("'{}'", replaced(word, "'", R"('\'')"));
}

std::size_t characterCount(std::string_view utf8) {
    return utf8.size() - std::ranges::count_if(utf8, isContinuationByte);
}

std::vector<std::string> nearestNames(std::string_view name, std::span<const std::string> names, std::size_t count) {
    const std::string wanted = lettersAndDigits(name.substr(0, longestQuoteBytes));
    std::vector<std::pair<std::size_t, std::string>> ranked;
    for (const std::string& candidate : names) {
        const std::string plain = lettersAndDigits(candidate);
        const std::size_t distance = editDistance(wanted, plain);
        if (wanted.size() > 1 && contains(plain, wanted)) {
            ranked.emplace_back(distance, candidate);
        } else if (distance <= (wanted.size() + 2) / 4) {
            // A name that holds the wanted one whole beats any misspelling.
            ranked.emplace_back(distance + longestQuoteBytes, candidate);
        }
    }
    std::ranges::sort(ranked);
    std::vector<std::string> nearest;
    for (const auto& [rank, candidate] : ranked) {
        if (nearest.size() < count && std::ranges::find(nearest, candidate) == nearest.end()) {
            nearest.push_back(candidate);
        }
    }
    return nearest;
}

} // namespace warpfit
