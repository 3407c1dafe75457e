#include "warpfit/profile/timeline/timeline.hpp"

#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <tuple>

namespace warpfit {

bool isPossibleTime(std::int64_t startNs, std::int64_t durationNs) {
    return durationNs >= 0 && durationNs <= longestCallNs && startNs <= latestStartNs && startNs >= -latestStartNs;
}

std::optional<HostSpan::Type> typeOfCall(std::string_view function) {
    using enum HostSpan::Type;
    if (containsAny(function, {"Launch", "Memset"})) {
        return Launch;
    }
    if (contains(function, "Memcpy")) {
        return contains(function, "Async") ? Launch : Wait;
    }
    if (contains(function, "Synchronize")) {
        return Wait;
    }
    if (containsAny(function, {"Malloc", "Alloc", "Free", "HostRegister", "HostUnregister", "MemCreate", "MemMap",
                               "MemUnmap", "MemRelease", "MemSetAccess"})) {
        return Allocation;
    }
    return containsAny(function, {"ModuleLoad", "LibraryLoad", "cuLink"}) ? std::optional(Compiling) : std::nullopt;
}

CopyKind copyKindIn(std::string_view words) {
    const bool isUpload = containsAny(words, {"HtoD", "H2D", "Host-to-Device"});
    const bool isDownload = containsAny(words, {"DtoH", "D2H", "Device-to-Host"});
    return isUpload || isDownload ? copyKindOf(isUpload ? 1 : 2, contains(words, "Pageable")) : CopyKind::OnDevice;
}

CopyKind copyKindOf(std::int64_t direction, bool isPageable) {
    // 3 and 4 are the same for arrays, and 11 and 12 are nsys's for managed memory.
    if (direction == 1 || direction == 3 || direction == 11) {
        return isPageable ? CopyKind::PageableUpload : CopyKind::Upload;
    }
    if (direction == 2 || direction == 4 || direction == 12) {
        return isPageable ? CopyKind::PageableDownload : CopyKind::Download;
    }
    return CopyKind::OnDevice;
}

TextId TextPool::idOf(std::string_view text) {
    constexpr std::size_t mostBytes = 16 * mebibyte;
    constexpr std::size_t overheadBytes = 100;
    if (text.empty()) {
        return 0;
    }
    if (const auto found = m_idsByText.find(text); found != m_idsByText.end()) {
        return found->second;
    }
    if (m_bytes + text.size() > mostBytes) {
        return 0;
    }
    m_bytes += text.size() + overheadBytes;
    const std::string& kept = m_texts.emplace_back(text);
    return m_idsByText[kept] = static_cast<TextId>(m_texts.size());
}

namespace {

/// A long list gets all its room at once, which costs nothing until it is used. To double it would touch twice as much.
template <typename Item>
void appendWithin(std::size_t limit, std::vector<Item>& items, const Item& item) {
    constexpr std::size_t longList = 8192;
    if (items.size() == longList) {
        items.reserve(limit);
    }
    items.push_back(item);
}

} // namespace

template <typename Item>
void Timeline::dropEarliest(std::vector<Item>& items) {
    const auto first = items.begin() + (std::ssize(items) / 2);
    std::ranges::nth_element(items, first, {}, &Item::endNs);
    m_keptFromNs = std::max(m_keptFromNs, first->endNs);
    m_isCut = true;
    items.erase(items.begin(), first);
}

void Timeline::add(GpuEvent event) {
    // These keep sums over a damaged file in range.
    constexpr std::int64_t longestCopyNs = 3'600'000'000'000;
    event.size = std::clamp<std::int64_t>(event.size, 0, 1024 * gibibyte);
    if (event.endNs < m_keptFromNs || (!event.isKernel() && event.durationNs() > longestCopyNs)) {
        return;
    }
    if (m_events.size() == m_limits.events) {
        dropEarliest(m_events);
    }
    appendWithin(m_limits.events, m_events, event);
}

void Timeline::add(HostSpan span, std::string_view name, std::string_view operands) {
    constexpr std::size_t longestNameBytes = 256;
    if (span.endNs < m_keptFromNs) {
        return;
    }
    if (m_spans.size() == m_limits.spans) {
        dropEarliest(m_spans);
        // With shapes that always change, the dropped spans' texts would fill the pool.
        TextPool kept;
        std::unordered_map<TextId, TextId> newIds;
        for (HostSpan& each : m_spans) {
            for (TextId* id : {&each.name, &each.operands}) {
                const auto [place, isNew] = newIds.try_emplace(*id);
                *id = place->second = isNew ? kept.idOf(m_texts[*id]) : place->second;
            }
        }
        m_texts = std::move(kept);
    }
    span.name = name.size() > longestNameBytes ? m_texts.idOf(shortened(name, longestNameBytes)) : m_texts.idOf(name);
    span.operands = m_texts.idOf(operands);
    appendWithin(m_limits.spans, m_spans, span);
}

void Timeline::settle() {
    std::erase_if(m_events, [this](const GpuEvent& event) { return event.startNs < m_keptFromNs; });
    std::erase_if(m_spans, [this](const HostSpan& span) {
        return (span.type == HostSpan::Type::Annotation ? span.startNs : span.endNs) < m_keptFromNs;
    });
    std::ranges::stable_sort(m_events, {}, &GpuEvent::startNs);
    std::ranges::stable_sort(m_spans, [](const HostSpan& one, const HostSpan& other) {
        return std::tie(one.startNs, other.endNs) < std::tie(other.startNs, one.endNs);
    });
}

} // namespace warpfit
