#include "warpfit/formats/ncu_occ.hpp"

#include "warpfit/device/catalog.hpp"
#include "warpfit/formats/json.hpp"
#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/support/error.hpp"

#include <fmt/format.h>

namespace warpfit {
namespace {

/// The file names a size, and a launch a percentage: the largest one that selects that size.
std::optional<int> carveoutSelecting(const GpuLimits& limits, std::int64_t bytes) {
    for (int percent = 100; percent >= 0; --percent) {
        if (carveoutHolding(limits, preferredCarveoutBytes(limits, {.carveoutPercent = percent})) == bytes) {
            return percent;
        }
    }
    return std::nullopt;
}

} // namespace

Scenario readNcuOcc(std::string_view text, std::vector<std::string>& warnings) {
    const JsonValue document = parseJson(text);
    Scenario scenario{.device = catalogDevice(textMember(document, "compute_capability"))};
    const auto read = [&](const std::string& key, Input input) {
        const std::int64_t value = integerMember(document, key);
        try {
            setInput(scenario.launch, input, value);
        } catch (const InputError& error) {
            throw InputError(fmt::format("\"{}\": {}", key, error.what()));
        }
    };
    read("threads_per_block", Input::Threads);
    read("reg_per_thread", Input::Registers);
    read("smem_per_block", Input::DynamicShared);
    if (document.contains("block_barriers")) {
        read("block_barriers", Input::Barriers);
    }
    const auto limits = limitsOf(scenario.device);
    if (limits && document.contains("smem_size_config")) {
        const std::int64_t bytes = integerMember(document, "smem_size_config");
        const auto percent = carveoutSelecting(*limits, bytes);
        if (!percent) {
            warnings.push_back(
                fmt::format("No carve-out on {} gives {} bytes of shared memory, so the largest is used.",
                            scenario.device.name(), bytes));
        } else if (*percent < 100) {
            scenario.launch.carveoutPercent = percent;
        }
    }
    return scenario;
}

} // namespace warpfit
