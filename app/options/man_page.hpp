#pragma once

#include "app/options/command_line.hpp"

namespace warpfit::app {

/// The roff source of a program's manual page, with the same words as its --help.
std::string manPage(const Command& program, const std::vector<Command>& commands);

} // namespace warpfit::app
