#pragma once

#include <filesystem>
#include <stop_token>
#include <string>

namespace warpfit {

/// The raw page of an .ncu-rep or .ncu-repz as CSV, through `ncu --import`.
/// Throws UnavailableError, with the command to run elsewhere, if ncu is not installed.
std::string importNsightReport(const std::filesystem::path& report, const std::stop_token& stop = {});

} // namespace warpfit
