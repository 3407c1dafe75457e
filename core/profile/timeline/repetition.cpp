#include "warpfit/profile/timeline/repetition.hpp"

#include <algorithm>
#include <cmath>

namespace warpfit {
namespace {

using Places = std::span<const std::size_t>;

/// Stretches of about one length, each starting with the same two events.
struct Rounds {
    Places starts;
    double reach = 0; ///< The mean of their shares of all kernels' launches and of their time.

    [[nodiscard]] std::size_t length() const { return (starts.back() - starts.front()) / (starts.size() - 1); }
};

std::uint32_t tokenOf(const GpuEvent* event) {
    return event->isKernel() ? event->kernel : UINT32_MAX - static_cast<std::uint32_t>(event->copy);
}

class RepetitionFinder {
public:
    explicit RepetitionFinder(std::span<const GpuEvent* const> events) : m_events(events) {
        double kernels = 0;
        double kernelsNs = 1;
        for (const GpuEvent* event : events) {
            kernels += event->isKernel() ? 1 : 0;
            kernelsNs += event->isKernel() ? static_cast<double>(event->durationNs()) : 0;
        }
        for (std::size_t i = 0; i < events.size(); ++i) {
            // The kernels of a graph share a number. No step starts among them, though its layers repeat.
            if (i > 0 && (events[i]->correlation == 0 || events[i]->correlation != events[i - 1]->correlation)) {
                m_placesByPair[(std::uint64_t{tokenOf(events[i - 1])} << 32U) | tokenOf(events[i])].push_back(i);
            }
            const double share =
                ((1 / std::max(kernels, 1.0)) + (static_cast<double>(events[i]->durationNs()) / kernelsNs)) / 2;
            m_earlierShares.push_back(m_earlierShares.back() + (events[i]->isKernel() ? share : 0));
        }
    }

    /// `tolerance` is the part of their length by which rounds may differ.
    [[nodiscard]] Rounds best(double tolerance) const {
        constexpr std::size_t mostTries = 32;
        std::vector<Rounds> all;
        for (const auto& [pair, places] : m_placesByPair) {
            if (const Rounds rounds = longestRun(places, tolerance); rounds.reach > 0) {
                all.push_back(rounds);
            }
        }
        // Of the starts of one pattern, the latest leaves out most warm-up.
        std::ranges::sort(all, std::greater(), [](const Rounds& rounds) { return rounds.starts.back(); });
        std::vector<Rounds> byReach = all;
        std::ranges::stable_sort(byReach, std::greater(), &Rounds::reach);
        std::vector<std::size_t> triedLengths;
        for (const Rounds& rounds : byReach) {
            if (std::ranges::count(triedLengths, rounds.length()) > 0) {
                continue;
            }
            const Rounds& latest = *std::ranges::find_if(all, [&rounds](const Rounds& each) {
                return each.starts.size() == rounds.starts.size() && each.length() == rounds.length();
            });
            if (holdsTheSameEvents(latest)) {
                return latest;
            }
            triedLengths.push_back(rounds.length());
            if (triedLengths.size() == mostTries) {
                break;
            }
        }
        return {};
    }

private:
    [[nodiscard]] Rounds longestRun(Places places, double tolerance) const {
        Rounds longest;
        for (std::size_t first = 0, last = 1; last < places.size(); first = last++) {
            const auto lengthTo = [places](std::size_t i) { return static_cast<double>(places[i] - places[i - 1]); };
            const double length = lengthTo(last);
            while (last + 1 < places.size() && std::abs(lengthTo(last + 1) - length) <= tolerance * length) {
                ++last;
            }
            const double reach = m_earlierShares[places[last]] - m_earlierShares[places[first]];
            if (reach >= longest.reach) {
                longest = {places.subspan(first, last - first + 1), reach};
            }
        }
        return longest;
    }

    /// The last round is held against the one before. A single one is held against what lies around it.
    [[nodiscard]] bool holdsTheSameEvents(const Rounds& rounds) const {
        const std::size_t to = rounds.starts.back();
        const std::size_t from = rounds.starts[rounds.starts.size() - 2];
        const std::size_t length = to - from;
        const bool isSingle = rounds.starts.size() == 2;
        std::unordered_map<std::uint32_t, int> others;
        for (std::size_t i = from - std::min(from, length);
             i < std::min(isSingle ? to + length : from, m_events.size()); ++i) {
            others[tokenOf(m_events[i])] += i < from || i >= to ? 1 : 0;
        }
        const auto shared = std::ranges::count_if(
            m_events.subspan(from, length), [&others](const GpuEvent* each) { return others[tokenOf(each)]-- > 0; });
        constexpr std::size_t shortestSingleRound = 8;
        return (!isSingle || length >= shortestSingleRound) &&
               static_cast<double>(shared) >= (isSingle ? 0.95 : 0.7) * static_cast<double>(length);
    }

    std::span<const GpuEvent* const> m_events;
    std::unordered_map<std::uint64_t, std::vector<std::size_t>> m_placesByPair;
    std::vector<double> m_earlierShares{0};
};

} // namespace

std::vector<std::size_t> findRepetition(std::span<const GpuEvent* const> events) {
    const RepetitionFinder finder(events);
    // The tight tolerance lets logging pass, but not a model's head between its layers. The loose is for changing
    // shapes.
    const Rounds tight = finder.best(0.02);
    const Rounds loose = finder.best(0.15);
    const Rounds& rounds = tight.reach >= loose.reach / 2 ? tight : loose;
    if (rounds.starts.empty()) {
        return {};
    }
    // The two ends of the run hold one more round between them.
    const auto starts = static_cast<double>(rounds.starts.size());
    if (rounds.reach * starts / (starts - 1) < 0.5) {
        return {};
    }
    return {rounds.starts.begin(), rounds.starts.end()};
}

} // namespace warpfit
