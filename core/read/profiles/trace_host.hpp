#pragma once

#include "warpfit/profile/profile_recorder.hpp"
#include "warpfit/read/profiles/trace_events.hpp"

// The CPU's side of a PyTorch trace.
namespace warpfit {

/// Absent for any other event, for operators that only make a view, and for the frames of PyTorch's and Python's own
/// code.
std::optional<HostSpan::Type> hostTypeOf(const TraceEvent& event);

/// 0 if it has none.
std::uint32_t correlationOf(const TraceEvent& event);

void addHostEvent(const TraceEvent& event, HostSpan::Type type, ProfileRecorder& recorder);

} // namespace warpfit
