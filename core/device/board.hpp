#pragma once

#include "warpfit/device/device.hpp"

#include <map>
#include <span>

namespace warpfit {

/// What can be read from a board. None is ever filled in from the catalog or a data sheet.
enum class Fact : std::uint8_t {
    Index,
    Name,
    PciAddress,
    Uuid,
    SerialNumber,
    DriverVersion,
    DriverCudaVersion,
    VbiosVersion,
    MemoryBytes,
    EccMode,
    MigMode,
    ComputeMode,
    NumaNode,
    CpuAffinity,
    PcieGeneration,
    PcieMaxGeneration,
    PcieWidth,
    PcieMaxWidth,
    PcieReplays,
    PcieReplayRises,
    PcieNewReplays,
    UtilizationPercent,
    SmClockKhz,
    MaxSmClockKhz,
    TemperatureCelsius,
    FanPercent,
    PowerMilliwatts,
    PowerLimitMilliwatts,
    DefaultPowerLimitMilliwatts,
    HardwareSlowdown,
    PowerBrake,
    HardwareThermalSlowdown,
    SoftwareThermalSlowdown,
    PowerBrakeMicroseconds,
    NewPowerBrakeMicroseconds,
    ThermalMicroseconds,
    NewThermalMicroseconds,
    UncorrectableErrors, ///< Since the last reset.
    LifetimeUncorrectableErrors,
    SramThresholdExceeded,
    RemapPending,
    RemapFailed,
    RetirementPending,
    ChannelRepairPending,
    TpcRepairPending,
    UnrepairableMemory,
    NvLinks,
    ActiveNvLinks,
    SwitchNvLinks,
    NvLinkMegabytesPerSecond, ///< Of one link, each way.
    FabricState,
    FabricStatus,
    FabricBandwidth,
    FabricSummary,
    FabricRouteUnhealthy,
    RecoveryAction,
    FailedReadings,
    Failure, ///< Why the GPU is lost, hung, or unusable until a reset.
};

struct FactInfo {
    enum class Kind : std::uint8_t {
        Text,    ///< Words that stay as they are.
        Setting, ///< A number that stays as it is.
        Verdict, ///< Words that change; the latest count.
        Level,   ///< A number that changes; the latest counts.
        Highest, ///< The worst that was seen counts, so that no later output hides a problem.
        Lowest,
    };

    Fact fact;
    std::string_view key; ///< Files and JSON use it. It is a property's key where there is such a property.
    Kind kind;

    [[nodiscard]] bool isText() const { return kind == Kind::Text || kind == Kind::Verdict; }
    [[nodiscard]] bool isReading() const { return kind != Kind::Text && kind != Kind::Setting; }
};

std::span<const FactInfo> boardFacts();
const FactInfo& infoOf(Fact fact);
/// Null if no fact has this key.
const FactInfo* findFact(std::string_view key);

// Failures that NVML and nvidia-smi both tell of.
inline constexpr std::string_view lostGpuText = "It is lost: it has fallen off the bus, or no longer answers.";
inline constexpr std::string_view resetRequiredText = "The driver says that it requires a reset.";

/// One whole GPU of a host, as it was at one moment. Unlike a Device it may be lost, or have no known model.
struct Board {
    int ordinal = 0; ///< As nvidia-smi numbers it.
    /// A fact without a value is one that the board does not report. One that was not read is not here.
    std::map<Fact, std::optional<Value>> facts;
    std::vector<std::string> slices; ///< Its MIG profiles, such as "3g.40gb".

    [[nodiscard]] bool has(Fact fact) const;
    [[nodiscard]] bool isUnsupported(Fact fact) const { return facts.contains(fact) && !has(fact); }
    [[nodiscard]] std::optional<std::int64_t> number(Fact fact) const;
    [[nodiscard]] std::optional<std::string> text(Fact fact) const;
    /// Whether a flag is set, or a count is above 0.
    [[nodiscard]] bool shows(Fact fact) const { return number(fact) > 0; }
    /// Absent too where someone blanked it out before posting it.
    [[nodiscard]] std::optional<std::string> uuid() const;
    /// Whether a reading that is judged has another value there.
    [[nodiscard]] bool differsInHealth(const Board& other) const;
    /// Whether it holds anything that changes from moment to moment.
    [[nodiscard]] bool hasReadings() const;
    /// Lost, hung or in need of a reset, so that its readings mean nothing.
    [[nodiscard]] bool hasFailed() const;

    void add(Fact fact, std::int64_t count) { facts[fact] = number(fact).value_or(0) + count; }
    /// Notes how far its counters have risen by a later look at this very board.
    void noteRises(const Board& later);
    /// Takes in a later look at the same board. Of what is judged, the worst stays.
    void takeLater(const Board& later);

    bool operator==(const Board&) const = default;
};

/// What a device was reported to have.
Board boardOf(const Device& device);

/// "3g.40gb", or its SMs where its name has no profile.
std::string sliceProfile(const Device& slice);

/// Absent if they have no UUID, address or index in common.
std::optional<bool> isSameBoard(const Board& first, const Board& second);

/// Gives each board its ordinal, and sorts them by it. One without an index gets the next that is free.
void numberBoards(std::vector<Board>& boards);

/// Adds to the same board, or else inserts by address, which is nvidia-smi's order.
void insertBoard(std::vector<Board>& boards, const Board& board);

} // namespace warpfit
