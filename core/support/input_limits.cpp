#include "warpfit/support/input_limits.hpp"

#include "warpfit/support/error.hpp"

#include <fmt/format.h>

namespace warpfit::input_limits {

void refuse(std::int64_t limit, std::string_view things) {
    throw InputError(fmt::format("it has more than the limit of {} {}", formatCount(limit), things));
}

} // namespace warpfit::input_limits
