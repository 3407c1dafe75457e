#pragma once

#include "warpfit/support/stream.hpp"

#include <string>
#include <string_view>

namespace warpfit {

/// One line of pasted or logged text.
struct Line {
    std::string_view raw;
    std::string_view whole; ///< Without colour codes.
    std::string_view text;  ///< Without the prefixes of srun, torchrun, build tools, CI logs and Markdown quotes too.
    std::string_view job;   ///< The prefix that tells parallel jobs apart, if there is one.
    std::string_view end;   ///< LF, CRLF or CR. Empty for a last line without one, and for a part of a very long one.
    int number = 0;         ///< From 1.
};

class Lines {
public:
    explicit Lines(Stream text) : m_text(std::move(text)) {}

    /// Valid until the next call; null at the end. Throws InputError past the limit on lines.
    const Line* next();

private:
    Stream m_text;
    std::string m_buffer;
    std::size_t m_start = 0;
    std::string m_uncoloured;
    Line m_line{.end = "\n"};
};

/// Without a terminal's escape sequences.
void removeColours(std::string_view text, std::string& result);

/// Trimmed, with each run of blanks, no-break spaces included, as one space.
void foldBlanks(std::string_view text, std::string& result);

} // namespace warpfit
