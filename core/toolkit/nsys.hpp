#pragma once

#include "warpfit/support/bytes.hpp"

#include <stop_token>

namespace warpfit {

/// An .nsys-rep as a SQLite database, through `nsys export`.
/// Throws UnavailableError, with the command to run elsewhere, if nsys is not installed.
Bytes exportSystemsReport(const std::filesystem::path& report, const std::stop_token& stop = {});

} // namespace warpfit
