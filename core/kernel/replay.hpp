#pragma once

#include "warpfit/kernel/kernel_origin.hpp"
#include "warpfit/kernel/kernel_run.hpp"

#include <array>
#include <filesystem>
#include <string>
#include <vector>

// What was measured of one captured launch and its variants.
namespace warpfit {

enum class VariantKind : std::uint8_t { AsRun, FewerBlocks, Registers, Threads, Carveout, Combined, Code };

enum class VariantOutput : std::uint8_t {
    Same,
    Differs,
    Unstable, ///< The kernel differs from itself.
    Fault,
    Timeout,
    Unchecked, ///< The kernel was not seen to write anything, so there was nothing to compare.
};

// As JSON spells them, in the order of the enumerations.
inline constexpr std::array<std::string_view, 7> variantKindKeys{"as_run",   "fewer_blocks", "registers", "threads",
                                                                 "carveout", "combined",     "code"};
inline constexpr std::array<std::string_view, 6> variantOutputKeys{"same",  "differs", "unstable",
                                                                   "fault", "timeout", "unchecked"};

/// How a variant differs from the launch as it ran.
struct VariantChange {
    std::optional<Extent> threads; ///< The grid follows, so that the threads in all stay the same.
    std::optional<int> registerCap;
    std::optional<int> blocksPerSm; ///< The same machine code, held to fewer blocks.
    std::optional<int> carveoutPercent;
    std::optional<int> dynamicSharedBytes;
    std::string code; ///< The name of the file with another build, without its folder.

    [[nodiscard]] VariantKind kind() const;

    bool operator==(const VariantChange&) const = default;
};

/// Medians and interquartile ranges of a variant, and of the unchanged launch that ran in turns with it.
struct VariantTiming {
    std::int64_t timeNs = 0;
    std::int64_t spreadNs = 0;
    std::int64_t asRunNs = 0;
    std::int64_t asRunSpreadNs = 0;

    [[nodiscard]] double speedup() const;
    [[nodiscard]] bool isFasterBeyondNoise() const;
    [[nodiscard]] bool isSlowerBeyondNoise() const;

    bool operator==(const VariantTiming&) const = default;
};

struct TimedVariant {
    VariantChange change;
    LaunchShape shape; ///< As it was launched, with the registers that its code uses.
    std::optional<int> spillStoreBytes;
    int blocksPerSm = 0;
    double occupancy = 0;
    std::optional<VariantTiming> timing; ///< Absent after a fault or a timeout.
    VariantOutput output = VariantOutput::Same;
    std::string detail; ///< How its output differs, or what the fault was. A phrase; it holds none of the user's data.
    /// "__launch_bounds__(256, 4)", where that was seen to give the same machine code as the register cap.
    std::string equalBounds;

    bool operator==(const TimedVariant&) const = default;
};

struct Replay {
    std::string name; ///< Demangled.
    KernelOrigin origin = KernelOrigin::Cuda;
    std::optional<std::int64_t> recordedNs; ///< Of the captured launch, in the program.
    std::string notReplayed;                ///< The reason, as a phrase. Empty if it was replayed.
    bool canRecompile = false;              ///< Its PTX was found.
    bool hasOwnBounds = false;              ///< A register cap takes their place.
    std::vector<TimedVariant> variants;     ///< The first is the launch as it ran.
    std::vector<std::string> notes;         ///< Sentences.
    std::string captureName;                ///< Which of a capture folder's launches it is.
    std::filesystem::path captureFolder;    ///< Empty unless that folder is at hand. No file holds this.

    /// The fastest of those that a user can adopt, and that are faster beyond the noise with the same output.
    [[nodiscard]] std::optional<std::size_t> best() const;
    /// Null if it has not been measured.
    [[nodiscard]] const TimedVariant* find(const VariantChange& change) const;
    /// It takes the place of an earlier one with the same change.
    void add(TimedVariant variant);

    bool operator==(const Replay&) const = default;
};

/// The block of so many threads that a variant would have: the last dimension in use changes. Absent if none has.
std::optional<Extent> resizedBlock(const Extent& block, std::int64_t threads);

/// The grid that keeps the threads in all when a launch's block changes from `ran` to `block`.
Extent followingGrid(Extent grid, const Extent& ran, const Extent& block);

/// The variant that stands for a launch which a user has set. Absent, with the reason as a sentence in `whyNot`, if
/// none does. `asRun` is the launch that the user started from.
std::optional<VariantChange> changeBetween(const Replay& replay, const Launch& asRun, const Launch& wanted,
                                           const Device& device, std::string& whyNot);

/// `asRun` with what a variant changes, for the model.
Launch launchOfVariant(Launch asRun, const TimedVariant& variant);

} // namespace warpfit
