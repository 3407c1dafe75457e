#pragma once

#include <functional>
#include <string_view>

namespace warpfit {

/// Calls `visit` with each line of pasted or logged text and its number. Lines end in LF, CRLF or CR. Terminal
/// colour codes are removed, and each run of blanks, no-break spaces included, becomes one space.
void forEachLine(std::string_view text, const std::function<void(std::string_view line, int number)>& visit);

} // namespace warpfit
