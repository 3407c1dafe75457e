#pragma once

#include "warpfit/profile/profile_summary.hpp"

// A profile in words, the same in the window and on the command line.
namespace warpfit {

/// "47.8 ms a step, over 3 steps on NVIDIA H200", or totalsText() without steps.
std::string headline(const ProfileSummary& summary);
/// "15.9 ms in 231 launches on NVIDIA H100 80GB HBM3; the GPU was busy for 80 % of the time"
std::string totalsText(const ProfileSummary& summary);

/// "1 launch", "231 launches"
std::string launchesText(std::int64_t count);
/// "15.9 ms", or "-" without a time.
std::string timeText(const CallTally& tally);
/// "21 %", "0.4 %", "<0.1 %" or "-".
std::string shareText(std::optional<double> share);
/// "−3.3 ms", "+12 µs"
std::string signedDurationText(std::int64_t ns);
/// "−33 %"
std::string growthText(double before, double after);

/// "4,096 × 192", or "3 shapes".
std::string shapesText(const KernelSummary& kernel);
/// "12 %", "cannot launch", "chosen per GPU" or "unknown".
std::string fillText(const KernelSummary& kernel);
/// What keeps its longest launch from filling the GPU: "grid", "registers", or "-" if nothing does.
std::string limitText(const KernelSummary& kernel);

/// "4,096 blocks of 192 threads, 32 registers, ≈49,000 B shared"
std::string describeShape(const LaunchSummary& launch);
/// Sentences on how it fits, with what is rounded or missing.
std::vector<std::string> describeFit(const LaunchSummary& launch);

/// What to show after the findings, or in their place: the share of the time that was judged, and what was not.
std::string judgedText(const ProfileSummary& summary);

} // namespace warpfit
