#pragma once

#include "warpfit/profile/profile.hpp"
#include "warpfit/profile/timeline/timeline.hpp"

#include <deque>
#include <limits>
#include <set>

namespace warpfit {

/// Works out when a GPU ran kernels, from their intervals in any order.
class BusyTime {
public:
    /// Past `mostIntervals` the earlier half is summed up. One that arrives later still is taken to fill idle time.
    explicit BusyTime(std::size_t mostIntervals = std::numeric_limits<std::size_t>::max())
        : m_mostIntervals(mostIntervals) {}

    void add(std::int64_t fromNs, std::int64_t toNs);
    void addCopy(std::int64_t durationNs);
    /// The profiler's own work. A pause is left out as far as that covers it.
    void addOverhead(std::int64_t fromNs, std::int64_t toNs);
    /// Before add(), for a kernel that its process has not run yet. The pause before it is start-up, as are all pauses
    /// until such a launch in the first quarter of the launches.
    void markFirstLaunch(std::int64_t fromNs) { m_firstLaunchesNs.insert(fromNs); }

    [[nodiscard]] std::int64_t count() const { return m_count; }
    Activity activity();
    /// From the start of the first to the end of the last. Absent for none.
    [[nodiscard]] std::optional<std::pair<std::int64_t, std::int64_t>> reach() const;

private:
    struct Sum {
        Activity activity;
        std::optional<std::int64_t> reachedNs;
        std::int64_t lastStartNs = 0;
        std::int64_t count = 0;
        std::map<std::int64_t, Activity> atFirstLaunches; ///< By count.
    };

    void addTo(Sum& sum, std::int64_t fromNs, std::int64_t toNs) const;
    [[nodiscard]] std::int64_t overheadBetween(std::int64_t fromNs, std::int64_t toNs) const;

    std::size_t m_mostIntervals;
    std::deque<std::pair<std::int64_t, std::int64_t>> m_fromToNs;
    std::int64_t m_count = 0;
    Sum m_earlier;
    std::map<std::int64_t, std::int64_t> m_overheadStartsByEnd; ///< They do not overlap.
    std::set<std::int64_t> m_firstLaunchesNs;
};

} // namespace warpfit
