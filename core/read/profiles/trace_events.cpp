#include "warpfit/read/profiles/trace_events.hpp"

#include "warpfit/read/profiles/trace_part.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/parallel.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <mutex>
#include <utility>

namespace warpfit {
namespace {

constexpr std::size_t partBytes = 256 * kibibyte;
constexpr std::size_t partsPerWorker = 4;
constexpr std::size_t mostWorkers = 4;

/// A guess at where an event ends. It is only used once the parser has reached the same place from the text before.
std::size_t likelyEventEnd(std::string_view text, std::size_t from) {
    for (auto at = findIn(text, "},", from); at != std::string_view::npos; at = findIn(text, "},", at + 1)) {
        if (trimmed(text.substr(at + 2, 32)).starts_with('{')) {
            return at + 1;
        }
    }
    return text.size();
}

/// For digits with three decimals or none, as nearly all times are. A trace has millions of them.
std::optional<std::int64_t> plainMicrosecondsToNs(std::string_view number) {
    constexpr std::size_t mostWholeDigits = 15;
    const std::size_t point = number.size() > 3 && number[number.size() - 4] == '.' ? number.size() - 4 : number.size();
    if (point == 0 || point > mostWholeDigits) {
        return std::nullopt;
    }
    std::int64_t value = 0;
    for (std::size_t i = 0; i < number.size(); i += i + 1 == point ? 2 : 1) {
        if (number[i] < '0' || number[i] > '9') {
            return std::nullopt;
        }
        value = (value * 10) + (number[i] - '0');
    }
    return point < number.size() ? value : value * 1000;
}

class EventReader {
public:
    EventReader(const Stream& text, const TraceVisitor& visitor)
        : m_text(text), m_visitor(visitor), m_parts(partsPerWorker * std::min(workerCount(), mostWorkers)) {}

    void read() {
        std::size_t wantedBytes = partBytes;
        while (true) {
            fill(wantedBytes);
            const std::string_view pending = std::string_view(m_pending).substr(m_usedBytes);
            if (m_opening.empty() && m_hasEndedOne && !trimmed(pending).starts_with('{')) {
                break;
            }
            if (readSome(pending)) {
                // The parts after the first can start only once it is known how the trace opens.
                wantedBytes = m_opening.empty() ? partBytes : m_parts.size() * partBytes;
            } else if (m_isAtEnd) {
                throw InputError(m_streamError.empty() ? "it is cut short" : m_streamError);
            } else {
                input_limits::check(pending.size(), input_limits::traceValueBytes, "bytes between two events");
                wantedBytes = 2 * pending.size();
            }
        }
        if (!m_streamError.empty()) {
            throw InputError(m_streamError);
        }
    }

private:
    void fill(std::size_t wantedBytes) {
        if (m_pending.size() - m_usedBytes >= wantedBytes) {
            return;
        }
        m_pending.erase(0, std::exchange(m_usedBytes, 0));
        try {
            while (!m_isAtEnd && m_pending.size() < wantedBytes) {
                const std::string_view piece = m_text();
                m_pending += piece;
                m_isAtEnd = piece.empty();
            }
        } catch (const InputError& error) {
            // What came before it still counts.
            m_streamError = error.what();
            m_isAtEnd = true;
        }
    }

    /// False if there is no whole event.
    bool readSome(std::string_view text) {
        std::vector<std::size_t> starts{0};
        while (starts.back() < text.size()) {
            const bool isLast = m_opening.empty() || starts.size() == m_parts.size();
            starts.push_back(isLast ? text.size() : likelyEventEnd(text, starts.back() + partBytes));
        }
        std::size_t reached = readParts(text, starts);
        if (reached == 0 && starts.size() > 2) {
            reached = readParts(text, {0, text.size()});
        }
        m_usedBytes += reached;
        return reached > 0;
    }

    /// Returns the bytes that were visited. One worker visits the parts that are due, while the others parse.
    std::size_t readParts(std::string_view text, const std::vector<std::size_t>& starts) {
        const std::string_view opening = m_opening;
        std::mutex mutex;
        std::vector<bool> isParsed(starts.size());
        std::size_t due = 0;
        std::size_t reached = 0;
        forEachInParallel(starts.size() - 1, [&](std::size_t i, std::size_t /*worker*/) {
            m_parts[i].parse(opening, text.substr(starts[i], starts[i + 1] - starts[i]), m_visitor.wants);
            const std::scoped_lock lock(mutex);
            isParsed[i] = true;
            while (isParsed[due] && starts[due] == reached && m_opening == opening) {
                const TracePart& part = m_parts[due++];
                visit(part);
                reached += part.wholeBytes;
            }
        });
        return reached;
    }

    void visit(const TracePart& part) {
        std::ranges::for_each(part.devices, std::cref(m_visitor.onDevice));
        if (const auto rank = toInteger(part.rank)) {
            m_visitor.onRank(*rank);
        }
        std::ranges::for_each(part.events, std::cref(m_visitor.onEvent));
        if (!part.damage.empty()) {
            const auto offset = m_offsetBytes + static_cast<std::int64_t>(part.damageOffset);
            throw InputError(fmt::format("it is damaged at byte {} ({})", formatCount(offset), part.damage));
        }
        if (part.wholeBytes == 0) {
            return;
        }
        m_offsetBytes += static_cast<std::int64_t>(part.wholeBytes);
        m_events += part.allEvents;
        m_opening = part.nextOpening;
        if (m_opening.empty()) {
            m_hasEndedOne = true;
            m_visitor.onEnd(std::exchange(m_events, 0));
        }
    }

    const Stream& m_text;
    const TraceVisitor& m_visitor;
    std::vector<TracePart> m_parts;
    std::string m_pending;
    std::size_t m_usedBytes = 0;
    std::string_view m_opening;
    std::string m_streamError;
    std::int64_t m_offsetBytes = 0;
    std::int64_t m_events = 0;
    bool m_isAtEnd = false;
    bool m_hasEndedOne = false;
};

} // namespace

void readTraceEvents(const Stream& text, const TraceVisitor& visitor) {
    EventReader(text, visitor).read();
}

std::optional<std::int64_t> microsecondsToNs(std::string_view number) {
    constexpr std::int64_t mostMicroseconds = 4'000'000'000'000'000;
    if (const auto ns = plainMicrosecondsToNs(number)) {
        return ns;
    }
    const bool hasExponent = number.find_first_of("eE") != std::string_view::npos;
    const auto point = std::min(number.find('.'), number.size());
    const auto whole = hasExponent ? 0 : toInteger(number.substr(0, point));
    const std::string_view rest = hasExponent ? number : number.substr(point);
    double fraction = 0;
    if (!whole || *whole > mostMicroseconds || *whole < -mostMicroseconds ||
        (!rest.empty() &&
         std::from_chars(rest.data(), rest.data() + rest.size(), fraction).ptr != rest.data() + rest.size()) ||
        !(std::abs(fraction) <= static_cast<double>(mostMicroseconds))) {
        return std::nullopt;
    }
    return (*whole * 1000) + std::llround((number.starts_with('-') && !hasExponent ? -fraction : fraction) * 1000);
}

} // namespace warpfit
