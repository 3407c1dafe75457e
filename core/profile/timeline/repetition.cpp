#include "warpfit/profile/timeline/repetition.hpp"

#include <algorithm>
#include <cmath>

namespace warpfit {
namespace {

using Places = std::span<const std::size_t>;

/// Stretches of about one length, each starting with the same two kernels.
struct Rounds {
    Places starts;
    double reach = 0; ///< The mean of their shares of all launches and of all time.

    [[nodiscard]] std::size_t length() const { return (starts.back() - starts.front()) / (starts.size() - 1); }
};

class RepetitionFinder {
public:
    explicit RepetitionFinder(std::span<const GpuEvent* const> kernels) : m_kernels(kernels) {
        std::uint64_t pair = 0;
        for (std::size_t i = 0; i < kernels.size(); ++i) {
            // The kernels of a graph share a number. Its first stands out, so that its layers are not taken for steps.
            const bool continuesGraph =
                i > 0 && kernels[i]->correlation != 0 && kernels[i]->correlation == kernels[i - 1]->correlation;
            const std::uint32_t token = (kernels[i]->kernel * 2) + (continuesGraph ? 1 : 0);
            pair = pair << 32U | token;
            m_placesByPair[i == 0 ? UINT64_MAX : pair].push_back(i);
            m_earlierNs.push_back(m_earlierNs.back() + static_cast<double>(kernels[i]->durationNs()) + 1);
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
            if (holdsTheSameKernels(latest)) {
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
            const double reach =
                ((static_cast<double>(places[last] - places[first]) / static_cast<double>(m_kernels.size())) +
                 ((m_earlierNs[places[last]] - m_earlierNs[places[first]]) / m_earlierNs.back())) /
                2;
            if (reach >= longest.reach) {
                longest = {places.subspan(first, last - first + 1), reach};
            }
        }
        return longest;
    }

    /// The last round is held against the one before. A single one is held against what lies around it.
    [[nodiscard]] bool holdsTheSameKernels(const Rounds& rounds) const {
        const std::size_t to = rounds.starts.back();
        const std::size_t from = rounds.starts[rounds.starts.size() - 2];
        const std::size_t length = to - from;
        const bool isSingle = rounds.starts.size() == 2;
        std::unordered_map<std::uint32_t, int> others;
        for (std::size_t i = from - std::min(from, length);
             i < std::min(isSingle ? to + length : from, m_kernels.size()); ++i) {
            others[m_kernels[i]->kernel] += i < from || i >= to ? 1 : 0;
        }
        const auto shared = std::ranges::count_if(
            m_kernels.subspan(from, length), [&others](const GpuEvent* each) { return others[each->kernel]-- > 0; });
        constexpr std::size_t shortestSingleRound = 8;
        return (!isSingle || length >= shortestSingleRound) &&
               static_cast<double>(shared) >= (isSingle ? 0.95 : 0.7) * static_cast<double>(length);
    }

    std::span<const GpuEvent* const> m_kernels;
    std::unordered_map<std::uint64_t, std::vector<std::size_t>> m_placesByPair;
    std::vector<double> m_earlierNs{0};
};

} // namespace

std::vector<std::size_t> findRepetition(std::span<const GpuEvent* const> kernels) {
    const RepetitionFinder finder(kernels);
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
