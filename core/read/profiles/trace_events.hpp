#pragma once

#include "warpfit/support/stream.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <optional>

// The Chrome trace format, as far as GPU profilers use it.
namespace warpfit {

/// The members of an event that are read, with those of its "args". Numbers are kept as they are written, since
/// a double cannot hold the nanoseconds of a time stamp.
struct TraceEvent {
    enum Field : std::uint8_t {
        Category,
        Name,
        ProcessId,
        ThreadId,
        StartMicroseconds,
        DurationMicroseconds,
        ExternalId,
        Correlation,
        Gpu,
        Bytes,
        Registers,
        SharedBytes,
        KernelDetails,
        CopyDetails,
        HloOperation,
        GridX,
        GridY,
        GridZ,
        BlockX,
        BlockY,
        BlockZ,
        // These are whole lists, in which a zero stands for each closing quote.
        InputSizes,
        InputTypes,
        InputStrides,
        InputValues,
        Count,
    };

    /// Empty if the event lacks it.
    std::string_view operator[](Field field) const { return texts.at(field); }

    std::array<std::string_view, Count> texts;
};

using TraceDeviceProperties = std::map<std::string_view, std::string_view>;

/// It is called from any thread, but one at a time. What it is given is valid only during the call.
struct TraceVisitor {
    bool (*wants)(const TraceEvent&); ///< Called from several threads at once.
    std::function<void(const TraceEvent&)> onEvent;
    std::function<void(const TraceDeviceProperties&)> onDevice;
    std::function<void(std::int64_t)> onRank;
    /// After each trace, with the number of all its events. Joined files have several.
    std::function<void(std::int64_t events)> onEnd;
};

/// Parses on several cores, and visits in order all that is whole.
/// Throws InputError where the text is cut short or damaged, without calling `onEnd`.
void readTraceEvents(const Stream& text, const TraceVisitor& visitor);

/// Absent if the text is no number, or too large.
std::optional<std::int64_t> microsecondsToNs(std::string_view number);

} // namespace warpfit
