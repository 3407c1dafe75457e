#pragma once

#include "warpfit/read/sink.hpp"

// Nsight Systems' own report, which only nsys can read.
namespace warpfit {

bool isSystemsReport(std::string_view head);
void readSystemsReport(const InputFile& input, Sink& sink);

/// The command that turns an .nsys-rep into a file that opens anywhere.
std::string systemsExportCommand(const std::filesystem::path& report);

} // namespace warpfit
