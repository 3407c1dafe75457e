#pragma once

#include "warpfit/occupancy/verification.hpp"

#include <string_view>

namespace warpfit {

/// Reads the JSON of verificationReport() back. Throws InputError.
VerificationRun readVerificationReport(std::string_view json);

} // namespace warpfit
