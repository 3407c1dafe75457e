#include "warpfit/kernel/tuning.hpp"

#include "warpfit/occupancy/sweep.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {

const TuningStep* Tuning::best() const {
    const TuningStep* found = nullptr;
    const auto consider = [&found](const TuningStep& step) {
        if (step.spillBytes() == 0 &&
            step.occupancy.blocksPerSm > (found != nullptr ? found->occupancy.blocksPerSm : 0)) {
            found = &step;
        }
    };
    consider(asWritten);
    std::ranges::for_each(steps, consider);
    return found;
}

std::vector<std::string> Tuning::attributesFor(const TuningStep& step) const {
    if (step.occupancy.blocksPerSm == 0) {
        return {};
    }
    return {fmt::format("__launch_bounds__({}, {})", launch.threads.count(), step.occupancy.blocksPerSm),
            fmt::format("__maxnreg__({})", std::max(step.registerCap.value_or(0), step.kernel.registers))};
}

std::string Tuning::conclusion() const {
    const TuningStep* step = best();
    if (step == nullptr) {
        return "No compilation both launches and avoids spills.";
    }
    const std::string result = fmt::format("{} with {}", formatPercent(step->occupancy.fraction()),
                                           formatCount(step->kernel.registers, "register"));
    if (step == &asWritten) {
        return fmt::format("The kernel as written is the best without spills: {}.", result);
    }
    return fmt::format("The best without spills is {}, against {} as written. Use {}.", result,
                       formatPercent(asWritten.occupancy.fraction()), listInWords(attributesFor(*step), "or"));
}

std::vector<int> registerCaps(const GpuLimits& limits, const Launch& launch) {
    std::vector<int> caps;
    int blocksBefore = -1;
    for (const Step& step : sweep(limits, launch, Axis::Registers)) {
        if (step.blocksPerSm == blocksBefore) {
            caps.front() = step.last;
        } else if (step.blocksPerSm > 0 && step.first <= launch.registers) {
            caps.insert(caps.begin(), step.last);
            blocksBefore = step.blocksPerSm;
        }
    }
    return caps;
}

} // namespace warpfit
