#pragma once

#include <optional>

namespace warpfit {

/// The largest value from `least` to `most` that `holds`, which must be true up to some value and false above.
template <typename Predicate>
std::optional<int> largestWhere(int least, int most, const Predicate& holds) {
    if (least > most || !holds(least)) {
        return std::nullopt;
    }
    while (least < most) {
        const int middle = most - ((most - least) / 2);
        if (holds(middle)) {
            least = middle;
        } else {
            most = middle - 1;
        }
    }
    return least;
}

} // namespace warpfit
