#include "warpfit/documents/recorded_timeline.hpp"

#include "warpfit/documents/recording.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/json_reader.hpp"

#include <algorithm>
#include <array>

namespace warpfit {
namespace {

struct EventWord {
    std::string_view word;
    GpuEvent::Type type;
    CopyKind copy = CopyKind::OnDevice;
};

constexpr auto eventWords = std::to_array<EventWord>({
    {"kernel", GpuEvent::Type::Kernel},
    {"fill", GpuEvent::Type::Fill},
    {"copy", GpuEvent::Type::Copy},
    {"upload", GpuEvent::Type::Copy, CopyKind::Upload},
    {"download", GpuEvent::Type::Copy, CopyKind::Download},
    {"pageable_upload", GpuEvent::Type::Copy, CopyKind::PageableUpload},
    {"pageable_download", GpuEvent::Type::Copy, CopyKind::PageableDownload},
});

void readTimelineEntry(const JsonValue& entry, Recording& recording) {
    const auto figureAt = [&entry](std::size_t place, std::int64_t most) {
        const auto figure = asInteger(entry[place]);
        if (!figure || *figure < 0 || *figure > most) {
            throw InputError("an entry of the timeline has a figure out of range");
        }
        return *figure;
    };
    const auto numberAt = [&figureAt](std::size_t place, std::int64_t most = UINT32_MAX) {
        return static_cast<std::uint32_t>(figureAt(place, most));
    };
    const std::string what = entry[0].get<std::string>();
    const std::int64_t startNs = figureAt(2, latestStartNs);
    const std::int64_t endNs = startNs + figureAt(3, longestCallNs);
    const auto* word = std::ranges::find(eventWords, what, &EventWord::word);
    if (word == eventWords.end()) {
        recording.timeline.calls.push_back({what, numberAt(1), startNs, endNs});
        return;
    }
    recording.timeline.events.push_back(
        {.startNs = startNs,
         .endNs = endNs,
         .size = figureAt(5, INT64_MAX),
         .kernel = word->type == GpuEvent::Type::Kernel ? numberAt(6, std::ssize(recording.kernels) - 1) : 0,
         .correlation = numberAt(7),
         .process = numberAt(1),
         .gpu = static_cast<std::uint16_t>(figureAt(4, std::ssize(recording.gpus) - 1)),
         .type = word->type,
         .copy = word->copy});
}

} // namespace

JsonList recordedTimelineList(const Recording& recording) {
    const RecordedTimeline& timeline = recording.timeline;
    std::int64_t firstNs = latestStartNs;
    for (const GpuEvent& event : timeline.events) {
        firstNs = std::min(firstNs, event.startNs);
    }
    for (const RecordedCall& call : timeline.calls) {
        firstNs = std::min(firstNs, call.startNs);
    }
    return {"timeline", timeline.events.size() + timeline.calls.size(), [&timeline, firstNs](std::size_t i) {
                if (i >= timeline.events.size()) {
                    const RecordedCall& call = timeline.calls[i - timeline.events.size()];
                    return JsonValue::array(
                        {call.function, call.process, call.startNs - firstNs, call.endNs - call.startNs});
                }
                const GpuEvent& event = timeline.events[i];
                const auto* word = std::ranges::find_if(eventWords, [&event](const EventWord& each) {
                    return each.type == event.type && each.copy == event.copy;
                });
                return JsonValue::array({word->word, event.process, event.startNs - firstNs, event.durationNs(),
                                         event.gpu, event.size, event.kernel, event.correlation});
            }};
}

void readRecordedTimeline(const JsonValue& entries, Recording& recording) {
    for (const JsonValue& entry : entries) {
        const bool hasWord = entry.is_array() && !entry.empty() && entry[0].is_string();
        const bool isEvent =
            hasWord && std::ranges::count(eventWords, entry[0].get<std::string>(), &EventWord::word) > 0;
        if (hasWord && entry.size() >= (isEvent ? 8U : 4U)) {
            readTimelineEntry(entry, recording);
        } else if (&entry != &entries.back()) {
            // The last is short where the file is cut off.
            throw InputError("an entry of the timeline is not whole");
        }
    }
}

} // namespace warpfit
