#pragma once

#include "warpfit/occupancy/notes.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace warpfit {

/// One figure from the model, the driver and the GPU itself. The driver has none for some.
struct Tally {
    std::optional<int> predicted;
    std::optional<int> driver;
    int measured = 0;

    bool operator==(const Tally&) const = default;
};

/// A launch, checked on the hardware.
struct Verification {
    Launch launch; ///< As it ran, with the registers that the compiler really gave.
    Tally blocksPerSm;
    std::optional<Tally> clusters; ///< Over the whole GPU.
    std::vector<int> blocksBySm;
    std::vector<Note> notes;

    /// A carve-out is only a hint, so with one the count may be higher.
    [[nodiscard]] bool agrees() const;
};

struct VerificationRun {
    Device device; ///< With its SM groups, if they had to be measured.
    std::vector<Verification> results;
    std::vector<Note> notes;
    double seconds = 0;
};

/// The first mismatch, or else the first result. There must be one.
const Verification& mostTelling(const VerificationRun& run);

/// Seeded launches with no carve-out preference, on and around cliffs, clustered ones among them. They share few
/// enough kernels that compiling does not dominate.
std::vector<Launch> randomLaunches(const GpuLimits& limits, int count, std::uint32_t seed);

} // namespace warpfit
