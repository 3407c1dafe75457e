#include "warpfit/support/text.hpp"

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cstdint>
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

std::string decodeText(std::string_view bytes) {
    const auto size = static_cast<std::int32_t>(bytes.size());
    std::int32_t markBytes = 0;
    UErrorCode status = U_ZERO_ERROR;
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size goes with it
    const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, &markBytes, &status);
    std::string text;
    return icu::UnicodeString(bytes.data() + markBytes, size - markBytes, encoding).toUTF8String(text);
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const auto first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) {
        return {};
    }
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lowerCase(std::string_view text) {
    std::string result(text);
    for (char& c : result) {
        if (c >= 'A' && c <= 'Z') {
            c = static_cast<char>(c - 'A' + 'a');
        }
    }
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
    return text.find(part) != std::string_view::npos;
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

std::string singleLine(std::string_view text) {
    std::string result(text);
    std::ranges::replace_if(result, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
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
    std::string quoted = "'";
    for (const char c : word) {
        quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
    }
    return quoted + '\'';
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
