#pragma once

#include "warpfit/profile/profile_summary.hpp"

// A step in words, the same in the window and on the command line.
namespace warpfit {

/// "marked", "repeating" or "whole"
std::string_view sourceKey(StepSource source);
/// "host_wait"
std::string_view causeKey(IdleCause cause);
/// "operator"
std::string_view groupingKey(Grouping grouping);
/// The reverse, and absent for "kernel". Throws InputError.
std::optional<Grouping> parseGrouping(std::string_view key);
/// "backward"
std::string_view phaseName(Phase phase);

/// "matmul", "communication", "copies", or an idle cause's key after "idle_".
std::string partKey(const StepPart& part);
/// "matrix products", "exposed communication", "copies", "idle: loading data"
std::string partLabel(const StepPart& part);
/// "aten::item, in step (train.py:12)"; empty if nothing is known.
std::string siteText(const CallSite& site);
/// "step (train.py:12)" for "train.py(12): step".
std::string sourceText(std::string_view frame);

/// " a step", or nothing for a whole run.
std::string perStepWords(const ProfileSummary& summary);

/// How the steps were found, what was left out, and what the profiler adds. Sentences, to go under the headline.
std::vector<std::string> describeSteps(const ProfileSummary& summary);
/// "rank 3", or "GPU 1" without ranks.
std::string gpuLabel(const ProfileSummary& summary, std::size_t gpu);

/// "726 TFLOP/s" or "3,100 GB/s", by the limit that holds; "-" without a rate.
std::string rateText(const std::optional<WorkRate>& rate);
/// "73 %", "112 % (cache)" or "-".
std::string peakText(const std::optional<WorkRate>& rate);
/// Sentences on which limit holds and how near it is.
std::string describeRate(const WorkRate& rate);
/// Why no kernel has a rate, and how to get one. Empty if some have.
std::string whyNoRates(const ProfileSummary& summary);

/// "up to 31 ms"; empty if it is not known.
std::string recoverableText(const Finding& finding);
/// "24", "1.5"
std::string callsText(double stepCalls);

} // namespace warpfit
