#pragma once

#include "warpfit/read/binaries/cubin.hpp"

// Shows a cubin or PTX file of its own to the visitor and the taker of a ReadRequest, as readFatbins() does for packed
// code.
namespace warpfit {

void handOverLooseCubin(const InputFile& input, std::string_view image, const Cubin& cubin, const ReadRequest& request);
void handOverLoosePtx(const InputFile& input, std::string_view text, const ReadRequest& request);

} // namespace warpfit
