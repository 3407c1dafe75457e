#include "warpfit/kernel/tuning.hpp"

#include "warpfit/occupancy/analysis.hpp"
#include "warpfit/occupancy/sweep.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

constexpr int smallSpillBytes = 32;

std::string whatToType(const Tuning& tuning, const TuningStep& step) {
    std::string text = listInWords(tuning.attributesFor(step), "or");
    if (step.kernel.isTriton) {
        text += " in the launch or its triton.Config";
    } else if (tuning.needsCapFlag) {
        text += " for its file and those that it is linked with";
    }
    return text;
}

} // namespace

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
    const int cap = std::max(step.registerCap.value_or(0), step.kernel.registers);
    if (step.kernel.isTriton) {
        return {fmt::format("maxnreg={}", cap)};
    }
    if (needsCapFlag) {
        return {fmt::format("-maxrregcount={}", cap)};
    }
    return {fmt::format("__launch_bounds__({}, {})", launch.threads.count(), step.occupancy.blocksPerSm),
            fmt::format("__maxnreg__({})", cap)};
}

std::string Tuning::conclusion() const {
    const TuningStep* step = best();
    if (step == nullptr) {
        return "No compilation both launches and avoids spills.";
    }
    const std::string result =
        fmt::format("{} with {}", percentText(step->occupancy), formatCount(step->kernel.registers, "register"));
    std::string text =
        step == &asWritten
            ? fmt::format("No cap fits more warps without spills than the kernel as written: {}.", result)
            : fmt::format("The most that fits without spills is {}, against {} as written. To time that, use {}; a cap "
                          "can slow a kernel even without spills.",
                          result, percentText(asWritten.occupancy), whatToType(*this, *step));
    const auto next = std::ranges::find_if(
        steps, [step](const TuningStep& each) { return each.occupancy.blocksPerSm > step->occupancy.blocksPerSm; });
    if (next != steps.end() && next->spillBytes() <= smallSpillBytes &&
        next->occupancy.blocksPerSm > asWritten.occupancy.blocksPerSm) {
        text += fmt::format(" {} fits with {}; to time that, use {}.", percentText(next->occupancy),
                            formatCount(next->spillBytes(), "spill byte"), whatToType(*this, *next));
    }
    return text;
}

const TuningStep* Tuning::stepFor(int registers) const {
    const TuningStep* nearest = nullptr;
    for (const TuningStep& step : steps) {
        if (step.kernel.registers <= registers && step.spillBytes() == 0) {
            return &step;
        }
        if (step.registerCap >= registers) {
            nearest = &step;
        }
    }
    // That a higher cap was met without spills says nothing about this one.
    const bool isSilent =
        nearest != nullptr && nearest->spillBytes() == 0 && nearest->kernel.registers <= nearest->registerCap;
    return isSilent ? nullptr : nearest;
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
