#pragma once

#include "warpfit/kernel/replay.hpp"
#include "warpfit/occupancy/sweep.hpp"

namespace warpfit {

/// A variant on the curve of one input.
struct TimedPoint {
    enum class Series : std::uint8_t {
        OneChange,   ///< It differs from the launch as it ran in this input alone.
        FewerBlocks, ///< It stands at the most registers that give its blocks, but was not recompiled.
        OtherCode,   ///< Another build, whose register caps were timed.
        Apart,       ///< Several changes, or another build on its own.
    };

    int value = 0;
    std::size_t place = 0; ///< In Replay::variants.
    Series series = Series::OneChange;

    bool operator==(const TimedPoint&) const = default;
};

/// A replay whose variants have their places among the inputs of the model.
class PlacedReplay {
public:
    /// `replay` has variants. `asRun` is its launch as the profile has it, and `device` the GPU that it ran on.
    PlacedReplay(ReplayPointer replay, const Launch& asRun, const Device& device);

    [[nodiscard]] const Replay& replay() const { return *m_replay; }
    [[nodiscard]] const TimedVariant& variant(std::size_t place) const { return m_replay->variants.at(place); }
    /// Absent for fewer blocks than any number of registers gives.
    [[nodiscard]] const std::optional<Launch>& launchOf(std::size_t place) const { return m_launches.at(place); }
    /// Whether `launch` stands for that variant. It may stand for several.
    [[nodiscard]] bool standsFor(const Launch& launch, std::size_t place) const;
    /// The variant that tells most about a launch; another build counts only under a cap. Absent if none was measured.
    [[nodiscard]] std::optional<std::size_t> placeOf(const Launch& launch) const;
    /// As changeBetween(), which leaves the grid to this.
    [[nodiscard]] std::optional<VariantChange> changeTo(const Launch& launch, std::string& whyNot) const;
    /// With the grid that keeps the threads in all as they ran.
    [[nodiscard]] Launch withFollowingGrid(Launch launch) const;
    /// It has none, or the one that a variant with its block has.
    [[nodiscard]] bool hasGridOfVariant(const Launch& launch) const;
    /// By value; empty unless a variant changes that input. Of those with several changes it has the fastest, and those
    /// that agree with `current` in the other inputs.
    [[nodiscard]] std::vector<TimedPoint> pointsAlong(Axis axis, const Launch& current) const;

private:
    [[nodiscard]] Extent blockOf(const Launch& launch) const;

    ReplayPointer m_replay;
    Launch m_asRun;
    Device m_device;
    std::vector<std::optional<Launch>> m_launches;
};

/// Of Replay::best(). Absent without one.
std::optional<double> bestSpeedup(const Replay& replay);

/// Against the launch as it ran: "1.37× as fast; same output", "as fast, within the noise; output differs", "faults".
std::string variantOutcome(const TimedVariant& variant);

/// "301 µs ± 2 µs". The median and the interquartile range.
std::string timeWithSpread(const VariantTiming& timing);

} // namespace warpfit
