#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpfit {

std::string_view trimmed(std::string_view text);
std::string lowerCase(std::string_view text);
std::string capitalized(std::string_view text);
bool contains(std::string_view text, std::string_view part);
bool containsAny(std::string_view text, std::initializer_list<std::string_view> parts);
/// As find(), but several times as fast in a long text.
std::size_t findIn(std::string_view text, std::string_view part, std::size_t from = 0);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);
bool isAscii(std::string_view text);

/// Replaces what is no ASCII and yet steers a terminal: C1 controls, line separators, and marks that turn text around.
std::string withControlsReplaced(std::string text, std::string (*replacementOf)(char32_t));

/// The non-empty pieces between any of `separators`.
std::vector<std::string_view> split(std::string_view text, std::string_view separators = " ");

std::string joined(std::span<const std::string> items, std::string_view separator);

/// "a", "a and b", "a, b and c".
std::string listInWords(std::span<const std::string> items, std::string_view conjunction = "and");

/// Control characters other than `kept` become spaces, and what is no character U+FFFD, so that a user's text cannot
/// drive a terminal or break a document.
std::string printable(std::string_view text, std::string_view kept);

inline std::string singleLine(std::string_view text) {
    return printable(text, "");
}

/// Cut between characters to at most `mostBytes`, and then ended with an ellipsis.
std::string shortened(std::string_view text, std::size_t mostBytes);

/// A user's text in quotes, on one line and cut short, for a message.
std::string inQuotes(std::string_view text);

/// One word of a POSIX shell command, quoted if it needs to be.
std::string shellWord(std::string_view word);

std::size_t characterCount(std::string_view utf8);

/// Up to `count` of `names` that resemble `name`, nearest first.
std::vector<std::string> nearestNames(std::string_view name, std::span<const std::string> names, std::size_t count = 4);

} // namespace warpfit
