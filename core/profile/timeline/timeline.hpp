#pragma once

#include "warpfit/profile/step_profile.hpp"

#include <deque>
#include <limits>
#include <unordered_map>

// What the GPUs and the CPU did, one thing after another. It lives only until the steps have been worked out.
namespace warpfit {

inline constexpr std::int64_t longestCallNs = 30LL * 86'400 * 1'000'000'000;
/// Past any date of this century, and short of overflow in a difference.
inline constexpr std::int64_t latestStartNs = 4'500'000'000'000'000'000;

bool isPossibleTime(std::int64_t startNs, std::int64_t durationNs);

struct GpuEvent {
    enum class Type : std::uint8_t { Kernel, Copy, Fill };

    std::int64_t startNs = 0;
    std::int64_t endNs = 0;
    std::int64_t size = 0; ///< A kernel's blocks, or bytes.
    std::uint32_t kernel = 0;
    std::uint32_t correlation = 0; ///< Shared with the call that launched it; 0 if that is not known.
    std::uint32_t process = 0;
    std::uint16_t gpu = 0;
    Type type = Type::Kernel;
    CopyKind copy = CopyKind::OnDevice;

    [[nodiscard]] std::int64_t durationNs() const { return endNs - startNs; }
    [[nodiscard]] bool isKernel() const { return type == Type::Kernel; }
    [[nodiscard]] bool isUpload() const { return copy == CopyKind::Upload || copy == CopyKind::PageableUpload; }
    [[nodiscard]] bool isDownload() const { return copy == CopyKind::Download || copy == CopyKind::PageableDownload; }
};

/// 0 is the empty text.
using TextId = std::uint32_t;

struct HostSpan {
    enum class Type : std::uint8_t { Operator, Annotation, Frame, Launch, Wait, Allocation, Compiling, Overhead };

    std::int64_t startNs = 0;
    std::int64_t endNs = 0;
    Type type = Type::Operator;
    std::uint32_t process = 0;
    std::uint32_t thread = 0;
    std::uint32_t correlation = 0;
    TextId name = 0;
    TextId operands = 0;
};

/// For a function of the CUDA runtime or driver. Absent for one that neither gives the GPU work nor holds it up.
std::optional<HostSpan::Type> typeOfCall(std::string_view function);

/// By a profiler's words for it, such as "Memcpy HtoD (Pageable -> Device)".
CopyKind copyKindIn(std::string_view words);
/// By CUPTI's number for its direction.
CopyKind copyKindOf(std::int64_t direction, bool isPageable);

/// Keeps each text once. When it is full, new ones read as empty.
class TextPool {
public:
    TextPool() = default;
    TextPool(TextPool&&) noexcept = default;
    TextPool& operator=(TextPool&&) noexcept = default;

    TextId idOf(std::string_view text);
    std::string_view operator[](TextId id) const { return id > 0 ? std::string_view(m_texts[id - 1]) : ""; }

private:
    std::deque<std::string> m_texts;
    std::unordered_map<std::string_view, TextId> m_idsByText;
    std::size_t m_bytes = 0;
};

/// Takes events in any order. Past its limits it keeps the latest.
class Timeline {
public:
    struct Limits {
        std::size_t events = 240'000;
        std::size_t spans = 240'000;
    };

    Timeline() = default;
    explicit Timeline(Limits limits) : m_limits(limits) {}

    void add(GpuEvent event);
    /// `operands` is what operandsIn() reads.
    void add(HostSpan span, std::string_view name, std::string_view operands = {});
    /// Drops what began before the kept time, and sorts the rest by start, with enclosing spans first.
    void settle();
    /// As if the limits had dropped what came earlier.
    void markCut() { m_isCut = true; }

    [[nodiscard]] bool isCut() const { return m_isCut; }
    [[nodiscard]] const std::vector<GpuEvent>& events() const { return m_events; }
    [[nodiscard]] const std::vector<HostSpan>& spans() const { return m_spans; }
    [[nodiscard]] std::string_view text(TextId id) const { return m_texts[id]; }

private:
    template <typename Item>
    void dropEarliest(std::vector<Item>& items);

    Limits m_limits;
    std::vector<GpuEvent> m_events;
    std::vector<HostSpan> m_spans;
    TextPool m_texts;
    std::int64_t m_keptFromNs = std::numeric_limits<std::int64_t>::min();
    bool m_isCut = false;
};

} // namespace warpfit
