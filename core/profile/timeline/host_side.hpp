#pragma once

#include "warpfit/profile/timeline/timeline.hpp"

namespace warpfit {

/// What a span lies within, itself included.
struct SpanContext {
    static constexpr std::uint32_t none = UINT32_MAX;

    // Places among the spans.
    std::uint32_t innerOperator = none;
    std::uint32_t wholeOperator = none; ///< The innermost that isCountedWhole(), as autocast repeats one.
    std::uint32_t outerOperator = none; ///< The one that the user called.
    TextId annotation = 0;
    TextId frame = 0;
    Phase phase = Phase::Unknown;
};

/// A GPU's event, with what the CPU was doing when it launched that.
struct Launched : GpuEvent {
    const HostSpan* call = nullptr;
    std::int64_t launchNs = 0; ///< Without calls, its start. The least possible if it was launched before the profile.
    SpanContext context;
};

/// The CPU's side of a settled timeline, which must outlive it.
class HostSide {
public:
    explicit HostSide(const Timeline& timeline);

    [[nodiscard]] std::vector<Launched> eventsOf(std::uint16_t gpu) const;
    [[nodiscard]] const std::vector<HostSpan>& spans() const { return m_timeline.spans(); }
    [[nodiscard]] std::string_view text(TextId id) const { return m_timeline.text(id); }
    /// Empty for SpanContext::none.
    [[nodiscard]] std::string_view nameAt(std::uint32_t place) const;
    /// The operator that the user called, or else the span's own name.
    [[nodiscard]] CallSite siteOf(const HostSpan& span) const;

    [[nodiscard]] bool hasOperators() const { return m_hasOperators; }
    [[nodiscard]] bool hasShapes() const { return m_hasShapes; }
    [[nodiscard]] bool hasStacks() const { return m_hasStacks; }

private:
    struct Call {
        std::pair<std::uint32_t, std::uint32_t> processAndCorrelation;
        std::int64_t startNs;
        std::uint32_t place;

        auto operator<=>(const Call&) const = default;
    };

    [[nodiscard]] SpanContext within(SpanContext outer, std::uint32_t place) const;
    [[nodiscard]] const HostSpan* callOf(const GpuEvent& event) const;

    const Timeline& m_timeline;
    std::vector<SpanContext> m_contexts;
    std::vector<Call> m_calls; ///< Sorted.
    bool m_hasOperators = false;
    bool m_hasShapes = false;
    bool m_hasStacks = false;
};

} // namespace warpfit
