#include "warpfit/kernel/placed_replay.hpp"

#include "warpfit/kernel/replay_text.hpp"
#include "warpfit/occupancy/budget.hpp"
#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

std::optional<Launch> launchStandingFor(const TimedVariant& variant, const LaunchShape& unchanged, const Launch& asRun,
                                        const std::optional<GpuLimits>& limits) {
    const VariantChange& change = variant.change;
    Launch launch = launchOfVariant(asRun, variant);
    // A profiler rounds some figures, so what a variant leaves alone stays as the profile has it.
    if (variant.shape.registers == unchanged.registers) {
        launch.registers = asRun.registers;
    }
    if (variant.shape.sharedBytes() == unchanged.sharedBytes()) {
        launch.staticSharedBytes = asRun.staticSharedBytes;
        launch.dynamicSharedBytes = asRun.dynamicSharedBytes;
    }
    if (!change.carveoutPercent) {
        launch.carveoutPercent = asRun.carveoutPercent;
    }
    if (!change.threads) {
        launch.threads = asRun.threads;
        launch.grid = asRun.grid;
    }
    if (!change.blocksPerSm || change.dynamicSharedBytes) {
        return launch;
    }
    if (!limits || *change.blocksPerSm < 1) {
        return std::nullopt;
    }
    launch.registers = budgetFor(*limits, launch, *change.blocksPerSm).registers.value_or(launch.registers);
    return evaluate(*limits, launch).blocksPerSm == change.blocksPerSm ? std::optional(launch) : std::nullopt;
}

bool changesInput(const VariantChange& change, Axis axis) {
    switch (axis) {
    case Axis::Threads: return change.threads.has_value();
    case Axis::Registers:
        return change.registerCap || (change.blocksPerSm && !change.dynamicSharedBytes) || !change.code.empty();
    case Axis::SharedMemory: return change.dynamicSharedBytes.has_value();
    default: return false;
    }
}

TimedPoint::Series seriesOf(const VariantChange& change, std::string_view cappedCode) {
    if (!change.code.empty() && change.code == cappedCode &&
        change == VariantChange{.registerCap = change.registerCap, .code = change.code}) {
        return TimedPoint::Series::OtherCode;
    }
    if (change.kind() == VariantKind::Combined || change.kind() == VariantKind::Code) {
        return TimedPoint::Series::Apart;
    }
    return change.blocksPerSm && !change.dynamicSharedBytes ? TimedPoint::Series::FewerBlocks
                                                            : TimedPoint::Series::OneChange;
}

bool agreeBeside(Axis axis, const Launch& one, const Launch& other) {
    return one.carveoutPercent == other.carveoutPercent &&
           std::ranges::all_of(std::array{Axis::Threads, Axis::Registers, Axis::SharedMemory}, [&](Axis each) {
               return each == axis || axisValue(one, each) == axisValue(other, each);
           });
}

std::string speedPhrase(const VariantTiming& timing) {
    if (timing.isFasterBeyondNoise()) {
        return speedupText(timing.speedup()) + " as fast";
    }
    return timing.isSlowerBeyondNoise() ? speedupText(1 / timing.speedup()) + " as slow" : "as fast, within the noise";
}

} // namespace

PlacedReplay::PlacedReplay(ReplayPointer replay, const Launch& asRun, const Device& device)
    : m_replay(std::move(replay)), m_asRun(asRun), m_device(device) {
    const auto limits = limitsOf(m_device);
    for (const TimedVariant& each : m_replay->variants) {
        m_launches.push_back(launchStandingFor(each, variant(0).shape, asRun, limits));
    }
}

Extent PlacedReplay::blockOf(const Launch& launch) const {
    return launch.threads.isFlat() ? resizedBlock(m_asRun.threads, launch.threads.count()).value_or(launch.threads)
                                   : launch.threads;
}

Launch PlacedReplay::withFollowingGrid(Launch launch) const {
    if (const auto& grid = m_asRun.grid) {
        launch.grid = followingGrid(*grid, m_asRun.threads, blockOf(launch));
    }
    return launch;
}

bool PlacedReplay::standsFor(const Launch& launch, std::size_t place) const {
    const std::optional<Launch>& own = launchOf(place);
    if (!own) {
        return false;
    }
    Launch alike = launch;
    alike.threads = blockOf(launch);
    if (!launch.grid || launch.grid == withFollowingGrid(launch).grid) {
        alike.grid = own->grid;
    }
    return alike == *own;
}

bool PlacedReplay::hasGridOfVariant(const Launch& launch) const {
    const auto isOfVariant = [&launch](const std::optional<Launch>& each) {
        return each && each->grid == launch.grid && each->threads.count() == launch.threads.count();
    };
    return !launch.grid || launch.grid == withFollowingGrid(launch).grid ||
           std::ranges::any_of(m_launches, isOfVariant);
}

std::optional<VariantChange> PlacedReplay::changeTo(const Launch& launch, std::string& whyNot) const {
    if (!hasGridOfVariant(launch)) {
        whyNot = "A variant has as many threads in all as the launch that ran, and this grid gives another number.";
        return std::nullopt;
    }
    return changeBetween(*m_replay, m_asRun, launch, m_device, whyNot);
}

std::optional<std::size_t> PlacedReplay::placeOf(const Launch& launch) const {
    std::string whyNot;
    const auto change = changeTo(launch, whyNot);
    if (const TimedVariant* found = change ? m_replay->find(*change) : nullptr) {
        return static_cast<std::size_t>(found - m_replay->variants.data());
    }
    std::optional<std::size_t> held;
    for (std::size_t place = 0; place < m_launches.size(); ++place) {
        if (const VariantChange& own = variant(place).change;
            (own.code.empty() || own.registerCap) && standsFor(launch, place)) {
            if (!own.blocksPerSm) {
                return place;
            }
            held = place;
        }
    }
    return held;
}

std::vector<TimedPoint> PlacedReplay::pointsAlong(Axis axis, const Launch& current) const {
    const auto best = m_replay->best();
    const auto capped = std::ranges::find_if(m_replay->variants, [](const TimedVariant& each) {
        return each.change.registerCap && !each.change.code.empty();
    });
    const std::string cappedCode = capped != m_replay->variants.end() ? capped->change.code : "";
    std::vector<TimedPoint> points;
    for (std::size_t place = 1; place < m_launches.size(); ++place) {
        const VariantChange& change = variant(place).change;
        const std::optional<Launch>& launch = m_launches[place];
        const TimedPoint::Series series = seriesOf(change, cappedCode);
        const bool hasSeveral = series == TimedPoint::Series::Apart && change.kind() == VariantKind::Combined;
        if (launch && changesInput(change, axis) &&
            (!hasSeveral || place == best || agreeBeside(axis, *launch, current))) {
            points.push_back({axisValue(*launch, axis), place, series});
        }
    }
    if (!points.empty()) {
        points.insert(points.begin(), {axisValue(m_asRun, axis), 0});
    }
    std::ranges::stable_sort(points, {}, &TimedPoint::value);
    return points;
}

std::optional<double> bestSpeedup(const Replay& replay) {
    if (const auto best = replay.best()) {
        return replay.variants[*best].timing.value_or(VariantTiming()).speedup();
    }
    return std::nullopt;
}

std::string variantOutcome(const TimedVariant& variant) {
    const std::string detail = variant.detail.empty() ? "" : " (" + variant.detail + ")";
    if (!variant.timing) {
        return std::string(outputText(variant.output)) + detail;
    }
    const std::string output = variant.output == VariantOutput::Same
                                   ? "same output"
                                   : fmt::format("output {}{}", outputText(variant.output), detail);
    return variant.change == VariantChange() ? output : speedPhrase(*variant.timing) + "; " + output;
}

std::string timeWithSpread(const VariantTiming& timing) {
    return fmt::format("{} ± {}", formatDuration(timing.timeNs), formatDuration(timing.spreadNs));
}

} // namespace warpfit
