#pragma once

#include <iterator>
#include <vector>

namespace warpfit {

/// Appends `more` and frees it. The first of several large parts is not copied.
template <typename Item>
void moveOnto(std::vector<Item>& all, std::vector<Item>& more) {
    if (all.empty()) {
        all.swap(more);
    } else {
        all.insert(all.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
    }
    more = std::vector<Item>();
}

} // namespace warpfit
