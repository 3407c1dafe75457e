#include "warpfit/gpu/enumerate.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {

const Device& LiveGpus::withOrdinal(int ordinal) const {
    const auto found = std::ranges::find(devices, ordinal, &Device::ordinal);
    if (found != devices.end()) {
        return *found;
    }
    throw UnavailableError(fmt::format(
        "there is no GPU {}. {}", ordinal,
        problem ? problem->text()
                : fmt::format("This computer has {}, numbered from 0.", formatCount(std::ssize(devices), "GPU"))));
}

} // namespace warpfit
