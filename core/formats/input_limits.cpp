#include "warpfit/formats/input_limits.hpp"

#include "warpfit/support/error.hpp"

#include <fmt/format.h>

namespace warpfit::input_limits {

void check(std::uint64_t count, std::int64_t limit, std::string_view things) {
    if (count > static_cast<std::uint64_t>(limit)) {
        throw InputError(fmt::format("it has more than the limit of {} {}", formatCount(limit), things));
    }
}

} // namespace warpfit::input_limits
