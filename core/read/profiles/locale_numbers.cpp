#include "warpfit/read/profiles/locale_numbers.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace warpfit {
namespace {

char otherMark(char mark) {
    return mark == '.' ? ',' : '.';
}

/// Without the spaces and apostrophes that some locales group with; empty if it is no number.
std::string digitsAndMarks(std::string_view text) {
    std::string kept;
    for (const char c : text) {
        if ((c >= '0' && c <= '9') || c == '.' || c == ',' || (c == '-' && kept.empty())) {
            kept += c;
        } else if (c != ' ' && c != '\'' && static_cast<unsigned char>(c) < 0x80) {
            return {};
        }
    }
    return kept;
}

/// The decimal mark, if the number alone shows it.
std::optional<char> markShownBy(std::string_view number, bool isWhole) {
    const auto last = number.find_last_of(".,");
    if (last == std::string_view::npos) {
        return std::nullopt;
    }
    const char mark = number[last];
    if (number.find(mark) != last) {
        return otherMark(mark);
    }
    const bool couldGroup = number.size() - last == 4 && last <= 3 && number.front() != '0';
    if (!couldGroup) {
        return mark;
    }
    return isWhole ? std::optional(otherMark(mark)) : std::nullopt;
}

} // namespace

void LocaleNumbers::learnFrom(std::string_view text, bool isWhole) {
    if (!m_decimalMark && (contains(text, ".") || contains(text, ","))) {
        m_decimalMark = markShownBy(digitsAndMarks(text), isWhole);
    }
}

std::optional<LocaleNumbers::Decimal> LocaleNumbers::read(std::string_view text) const {
    const std::string word = lowerCase(trimmed(text));
    if (word.empty() || word == "n/a" || word == "nan") {
        return std::nullopt;
    }
    // Spreadsheets write long numbers with an exponent, and then never group digits.
    const auto exponentAt = std::min(word.find("e+"), word.find("e-"));
    const auto exponent = exponentAt == std::string::npos ? std::nullopt : toInteger(word.substr(exponentAt + 2));
    std::string number = digitsAndMarks(exponent ? word.substr(0, exponentAt) : word);
    const auto shown = exponent ? std::optional(contains(number, ",") ? ',' : '.') : markShownBy(number, false);
    const auto mark = shown ? shown : m_decimalMark;
    if (!mark && number.find_first_of(".,") != std::string::npos) {
        throw InputError(fmt::format(
            "{} could have a decimal mark or a thousands separator; export with --print-units base", inQuotes(text)));
    }
    std::erase(number, otherMark(mark.value_or('.')));
    Decimal result;
    if (const auto at = number.find(mark.value_or('.')); at != std::string::npos) {
        number[at] = '.';
        result.places = static_cast<int>(number.size() - at - 1);
    }
    const char* end = number.data() + number.size();
    const auto parsed = std::from_chars(number.data(), end, result.value);
    if (parsed.ec != std::errc() || parsed.ptr != end) {
        throw InputError(fmt::format("{} is not a number", inQuotes(text)));
    }
    if (exponent) {
        const int power =
            static_cast<int>(std::clamp<std::int64_t>(*exponent, 0, 99)) * (word[exponentAt + 1] == '-' ? -1 : 1);
        result = {result.value * std::pow(10.0, power), result.places - power};
    }
    return result;
}

} // namespace warpfit
