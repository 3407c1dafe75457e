#pragma once

#include "warpfit/documents/recording.hpp"

namespace warpfit {

/// The collector holds this much of the latest past.
inline constexpr Timeline::Limits collectedTimeline{.events = 200'000, .spans = 100'000};

/// What a recording keeps of a settled timeline: all of a short one, and else each GPU's last whole steps.
RecordedTimeline keptPartOf(const Timeline& timeline, std::size_t gpus);

} // namespace warpfit
