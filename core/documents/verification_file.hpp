#pragma once

#include "warpfit/occupancy/verification.hpp"

#include <string_view>

namespace warpfit {

inline constexpr std::string_view verificationFormat = "warpfit-verification";

/// Reads the JSON of verificationReport() back. Throws InputError.
VerificationRun readVerificationReport(std::string_view json);

} // namespace warpfit
