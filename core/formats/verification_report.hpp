#pragma once

#include "warpfit/formats/table.hpp"
#include "warpfit/occupancy/verification.hpp"

namespace warpfit {

/// One launch side by side, or the summary and mismatches of many. The JSON has every result and the device, without
/// its UUID or serial number, so that it can be sent to others.
std::string verificationReport(const VerificationRun& run, Format format);

/// Reads the JSON back. Throws InputError.
VerificationRun readVerificationReport(std::string_view json);

/// Predicted, driver and measured in columns.
Table tallyTable(const Verification& result);

/// "Predicted, driver and measured agree." or what went wrong.
std::string verdict(const Verification& result);

} // namespace warpfit
