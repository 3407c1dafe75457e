#pragma once

#include "warpfit/profile/judged_step.hpp"

namespace warpfit {

/// Adds the findings, by what they could give back, and marks the kernels and launches that they concern.
void addFindings(ProfileSummary& summary, const JudgedStep& step);

/// The activity of all GPUs that have one, added up.
std::optional<Activity> totalActivity(std::span<const ProfiledGpu> gpus);

/// Advice is then in its terms.
bool ranPytorch(const ProfileSummary& summary);

struct FindingWords {
    std::string evidence;
    std::string nextStep;
};

/// A finding about a step must be worth this share of it.
inline constexpr double leastStepShare = 0.02;

// The three kinds of findings. `claimed` has a flag for each of the step's rows, so that no time counts twice.

/// On kernels that need not run as they do.
std::vector<Finding> findingsOnWork(const ProfileSummary& summary, const JudgedStep& step, std::vector<bool>& claimed);
/// On the time in which no kernel computes: idle time, copies and collectives.
std::vector<Finding> findingsOnGaps(const ProfileSummary& summary, const JudgedStep& step,
                                    const std::vector<bool>& claimed);
/// On how launches fit the GPU. It marks those launches.
std::vector<Finding> findingsOnLaunches(ProfileSummary& summary);

} // namespace warpfit
