#pragma once

#include "warpfit/occupancy/verification.hpp"
#include "warpfit/report/report.hpp"

namespace warpfit {

/// One launch side by side, or the summary and mismatches of many. The JSON has every result and the device, without
/// its UUID or serial number, so that it can be sent to others.
Report verificationReport(VerificationRun run);

/// "2,000 launches, 514 of them clustered, in 8.0 s: 0 with a mismatch."
std::string summaryOf(const VerificationRun& run);

/// Predicted, driver and measured in columns.
Table tallyTable(const Verification& result);

/// "Predicted, driver and measured agree." or what went wrong.
std::string verdict(const Verification& result);

} // namespace warpfit
