#pragma once

#include "warpfit/read/sink.hpp"

namespace warpfit {

inline constexpr std::string_view nvprofRefusal =
    "it is the output of nvprof, which NVIDIA has retired and Warpfit does not read; open what one of these makes: "
    "warpfit-cli record -- COMMAND, or nsys profile --export sqlite -o run COMMAND";

/// For input that is recognised but of no use: an InputError if the user named it, and else it is passed over.
void refuse(const InputFile& input, Sink& sink, const std::string& reason);

/// Likewise, unless another reader finds something in the text: one log can hold the output of several tools.
void refuseText(const InputFile& input, Sink& sink, const std::string& reason);

} // namespace warpfit
