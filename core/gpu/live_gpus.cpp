#include "warpfit/device/reading.hpp"
#include "warpfit/gpu/enumerate.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>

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

Host LiveGpus::host() const {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    Host all{name.data(), timeText(std::chrono::system_clock::now()), devices, peers};
    all.devices.insert(all.devices.end(), otherDevices.begin(), otherDevices.end());
    return all;
}

} // namespace warpfit
