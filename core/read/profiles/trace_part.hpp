#pragma once

#include "warpfit/read/profiles/trace_events.hpp"

#include <vector>

namespace warpfit {

/// Some of a trace's text, parsed as far as its last whole event.
struct TracePart {
    /// `opening` stands in for the text before. It is empty at the start of a trace.
    void parse(std::string_view opening, std::string_view text, bool (*wants)(const TraceEvent&));

    std::vector<TraceEvent> events; ///< The wanted ones. They point into `buffer`.
    std::vector<TraceDeviceProperties> devices;
    std::string_view rank;
    std::int64_t allEvents = 0;
    std::size_t wholeBytes = 0;   ///< Up to the end of the last event, or of the trace.
    std::string_view nextOpening; ///< For the text after those; empty if the trace has ended.
    std::string damage;           ///< Empty if the text only ran out.
    std::size_t damageOffset = 0;
    std::string buffer;

private:
    void parseBuffer(std::size_t openingBytes, bool (*wants)(const TraceEvent&));
};

} // namespace warpfit
