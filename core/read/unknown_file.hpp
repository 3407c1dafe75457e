#pragma once

#include "warpfit/read/sink.hpp"

namespace warpfit {

/// Says why a file that starts with `head` gave nothing. In a folder or archive, one that may hide code is a gap.
void noteUnknownFile(const InputFile& input, std::string_view head, bool isText, Sink& sink);

} // namespace warpfit
