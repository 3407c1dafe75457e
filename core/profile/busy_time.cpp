#include "warpfit/profile/busy_time.hpp"

#include <algorithm>

namespace warpfit {

void BusyTime::addTo(Sum& sum, std::int64_t fromNs, std::int64_t toNs) const {
    Activity& activity = sum.activity;
    const std::int64_t beforeNs = sum.reachedNs.value_or(fromNs);
    if (sum.reachedNs && fromNs < sum.lastStartNs) {
        activity.busyNs = std::min(activity.spanNs, activity.busyNs + std::min(toNs, beforeNs) - fromNs);
        activity.longPausesNs = std::min(activity.longPausesNs, activity.spanNs - activity.busyNs);
    } else {
        sum.lastStartNs = fromNs;
    }
    const bool isFirstLaunch = m_firstLaunchesNs.contains(fromNs);
    const std::int64_t pauseNs = std::max<std::int64_t>(0, fromNs - beforeNs);
    const std::int64_t leftOutNs = isFirstLaunch ? pauseNs : overheadBetween(beforeNs, fromNs);
    activity.leftOutNs += leftOutNs;
    if (pauseNs - leftOutNs >= longPauseNs) {
        activity.longPausesNs += pauseNs - leftOutNs;
    }
    if (toNs > beforeNs) {
        activity.busyNs += toNs - std::max(fromNs, beforeNs);
    }
    activity.spanNs += std::max(toNs, beforeNs) - beforeNs - leftOutNs;
    sum.reachedNs = std::max(beforeNs, toNs);
    ++sum.count;
    if (isFirstLaunch) {
        sum.atFirstLaunches[sum.count] = activity;
    }
}

std::int64_t BusyTime::overheadBetween(std::int64_t fromNs, std::int64_t toNs) const {
    std::int64_t coveredNs = 0;
    for (auto each = m_overheadStartsByEnd.upper_bound(fromNs);
         fromNs < toNs && each != m_overheadStartsByEnd.end() && each->second < toNs; ++each) {
        coveredNs += std::min(each->first, toNs) - std::max(each->second, fromNs);
    }
    return coveredNs;
}

void BusyTime::addOverhead(std::int64_t fromNs, std::int64_t toNs) {
    for (auto each = m_overheadStartsByEnd.lower_bound(fromNs);
         each != m_overheadStartsByEnd.end() && each->second <= toNs; each = m_overheadStartsByEnd.erase(each)) {
        fromNs = std::min(fromNs, each->second);
        toNs = std::max(toNs, each->first);
    }
    m_overheadStartsByEnd[toNs] = fromNs;
}

std::optional<std::pair<std::int64_t, std::int64_t>> BusyTime::reach() const {
    std::optional<std::pair<std::int64_t, std::int64_t>> reach;
    for (const auto& interval : m_fromToNs) {
        const auto [fromNs, toNs] = reach.value_or(interval);
        reach = {std::min(fromNs, interval.first), std::max(toNs, interval.second)};
    }
    return reach;
}

void BusyTime::add(std::int64_t fromNs, std::int64_t toNs) {
    ++m_count;
    m_fromToNs.emplace_back(fromNs, toNs);
    if (m_fromToNs.size() > m_mostIntervals) {
        std::ranges::sort(m_fromToNs);
        for (; m_fromToNs.size() > m_mostIntervals / 2; m_fromToNs.pop_front()) {
            addTo(m_earlier, m_fromToNs.front().first, m_fromToNs.front().second);
        }
    }
}

void BusyTime::addCopy(std::int64_t durationNs) {
    std::int64_t& sumNs = m_earlier.activity.copiesNs;
    sumNs = std::min(sumNs + std::clamp<std::int64_t>(durationNs, 0, longestCallNs), latestStartNs);
}

Activity BusyTime::activity() {
    std::ranges::sort(m_fromToNs);
    Sum all = m_earlier;
    for (const auto& [fromNs, toNs] : m_fromToNs) {
        addTo(all, fromNs, toNs);
    }
    Activity& activity = all.activity;
    if (const auto after = all.atFirstLaunches.upper_bound(all.count / 4); after != all.atFirstLaunches.begin()) {
        const Activity& startUp = std::prev(after)->second;
        const std::int64_t idleNs = std::min(startUp.spanNs - startUp.busyNs, activity.spanNs - activity.busyNs);
        activity.leftOutNs += idleNs;
        activity.spanNs -= idleNs;
        activity.longPausesNs = std::clamp<std::int64_t>(activity.longPausesNs - startUp.longPausesNs, 0,
                                                         activity.spanNs - activity.busyNs);
    }
    return activity;
}

} // namespace warpfit
