#pragma once

#include "warpfit/kernel/tuning.hpp"
#include "warpfit/report/report.hpp"

namespace warpfit {

Report tuningReport(const Device& device, Tuning tuning);

/// "256 threads", or "4 warps, 48 KiB dynamic shared" for Triton.
std::string tunedLaunchPhrase(const Tuning& tuning);
/// "Compiled with ptxas 13.0.88 for sm_90."
std::string compilerSentence(const Tuning& tuning);

/// For reading: the kernel as written, and then each step.
Table tuningTable(const Tuning& tuning);

} // namespace warpfit
