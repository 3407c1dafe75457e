#pragma once

#include "warpfit/read/sink.hpp"

#include <string>
#include <string_view>
#include <vector>

// The little of PTX that choosing and recompiling a kernel needs.
namespace warpfit {

bool hasPtx(std::string_view head);
void readPtx(const InputFile& input, Sink& sink);
std::optional<Target> ptxTarget(std::string_view ptx);

struct PtxEntry {
    std::string symbol;
    /// Its .maxnreg, .maxntid and .minnctapersm directives, as views into the text.
    std::vector<std::string_view> bounds;
};

/// The kernels that the text defines.
std::vector<PtxEntry> ptxEntries(std::string_view ptx);

/// Puts them before the kernel's body. Throws InputError if it has none.
void addDirectives(std::string& ptx, const std::string& symbol, std::string_view directives);

} // namespace warpfit
