#pragma once

#include "app/options/command_line.hpp"

namespace warpfit::app {

/// A program's commands and options as Markdown, for the manual's options.md.
std::string referencePage(const Command& program, const std::vector<Command>& commands);

} // namespace warpfit::app
