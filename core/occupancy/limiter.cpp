#include "warpfit/occupancy/limiter.hpp"

#include "warpfit/occupancy/limiter_table.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <iterator>

namespace warpfit {
namespace {

const limiter_rules::Row& rowOf(Limiter limiter) {
    return limiter_rules::table.at(static_cast<std::size_t>(limiter));
}

std::vector<std::string> namesOf(LimiterSet limiters, std::string_view (*nameOf)(Limiter)) {
    std::vector<std::string> result;
    for (const Limiter limiter : limiters.list()) {
        result.emplace_back(nameOf(limiter));
    }
    return result;
}

} // namespace

std::vector<Limiter> LimiterSet::list() const {
    std::vector<Limiter> members;
    std::ranges::copy_if(allLimiters, std::back_inserter(members), [this](Limiter each) { return has(each); });
    return members;
}

std::string_view limiterKey(Limiter limiter) {
    return rowOf(limiter).key;
}

std::vector<std::string> limiterKeys(LimiterSet limiters) {
    return namesOf(limiters, limiterKey);
}

std::string_view limiterName(Limiter limiter) {
    return rowOf(limiter).words;
}

std::uint32_t limiterRgb(Limiter limiter) {
    return rowOf(limiter).rgb;
}

std::string limiterNames(LimiterSet limiters) {
    return listInWords(namesOf(limiters, limiterName));
}

} // namespace warpfit
