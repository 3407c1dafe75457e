#include "warpfit/device/board.hpp"

#include "warpfit/device/gpu_names.hpp"
#include "warpfit/support/numbers.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace warpfit {
namespace {

using FactKind = FactInfo::Kind;

// In the order of Fact.
// clang-format off
constexpr auto factTable = std::to_array<FactInfo>({
    // fact                             key                                 kind
    {Fact::Index,                       "nvml_index",                       FactKind::Setting},
    {Fact::Name,                        "name",                             FactKind::Text},
    {Fact::PciAddress,                  "pci_address",                      FactKind::Text},
    {Fact::Uuid,                        "uuid",                             FactKind::Text},
    {Fact::SerialNumber,                "serial_number",                    FactKind::Text},
    {Fact::DriverVersion,               "driver_version",                   FactKind::Text},
    {Fact::DriverCudaVersion,           "driver_cuda_version",              FactKind::Setting},
    {Fact::VbiosVersion,                "vbios_version",                    FactKind::Text},
    {Fact::MemoryBytes,                 "nvml_memory_bytes",                FactKind::Setting},
    {Fact::EccMode,                     "ecc_enabled",                      FactKind::Setting},
    {Fact::MigMode,                     "mig_mode",                         FactKind::Setting},
    {Fact::ComputeMode,                 "compute_mode",                     FactKind::Setting},
    {Fact::NumaNode,                    "numa_node",                        FactKind::Setting},
    {Fact::CpuAffinity,                 "cpu_affinity",                     FactKind::Text},
    {Fact::PcieGeneration,              "pcie_generation",                  FactKind::Level},
    {Fact::PcieMaxGeneration,           "pcie_max_generation",              FactKind::Setting},
    {Fact::PcieWidth,                   "pcie_width",                       FactKind::Level},
    {Fact::PcieMaxWidth,                "pcie_max_width",                   FactKind::Setting},
    {Fact::PcieReplays,                 "pcie_replays",                     FactKind::Level},
    {Fact::PcieReplayRises,             "pcie_replay_rises",                FactKind::Highest},
    {Fact::PcieNewReplays,              "pcie_new_replays",                 FactKind::Highest},
    {Fact::UtilizationPercent,          "utilization_percent",              FactKind::Level},
    {Fact::SmClockKhz,                  "sm_clock_khz",                     FactKind::Level},
    {Fact::MaxSmClockKhz,               "max_sm_clock_khz",                 FactKind::Setting},
    {Fact::TemperatureCelsius,          "temperature_celsius",              FactKind::Level},
    {Fact::FanPercent,                  "fan_percent",                      FactKind::Level},
    {Fact::PowerMilliwatts,             "power_milliwatts",                 FactKind::Level},
    {Fact::PowerLimitMilliwatts,        "power_limit_milliwatts",           FactKind::Lowest},
    {Fact::DefaultPowerLimitMilliwatts, "default_power_limit_milliwatts",   FactKind::Setting},
    {Fact::HardwareSlowdown,            "hardware_slowdown",                FactKind::Highest},
    {Fact::PowerBrake,                  "power_brake",                      FactKind::Highest},
    {Fact::HardwareThermalSlowdown,     "hardware_thermal_slowdown",        FactKind::Highest},
    {Fact::SoftwareThermalSlowdown,     "software_thermal_slowdown",        FactKind::Highest},
    {Fact::PowerBrakeMicroseconds,      "power_brake_microseconds",         FactKind::Level},
    {Fact::NewPowerBrakeMicroseconds,   "new_power_brake_microseconds",     FactKind::Highest},
    {Fact::ThermalMicroseconds,         "thermal_microseconds",             FactKind::Level},
    {Fact::NewThermalMicroseconds,      "new_thermal_microseconds",         FactKind::Highest},
    {Fact::UncorrectableErrors,         "uncorrectable_errors",             FactKind::Highest},
    {Fact::LifetimeUncorrectableErrors, "lifetime_uncorrectable_errors",    FactKind::Highest},
    {Fact::SramThresholdExceeded,       "sram_threshold_exceeded",          FactKind::Highest},
    {Fact::RemapPending,                "remap_pending",                    FactKind::Highest},
    {Fact::RemapFailed,                 "remap_failed",                     FactKind::Highest},
    {Fact::RetirementPending,           "retirement_pending",               FactKind::Highest},
    {Fact::ChannelRepairPending,        "channel_repair_pending",           FactKind::Highest},
    {Fact::TpcRepairPending,            "tpc_repair_pending",               FactKind::Highest},
    {Fact::UnrepairableMemory,          "unrepairable_memory",              FactKind::Highest},
    {Fact::NvLinks,                     "nvlinks",                          FactKind::Highest},
    {Fact::ActiveNvLinks,               "nvlinks_active",                   FactKind::Lowest},
    {Fact::SwitchNvLinks,               "nvlinks_to_switch",                FactKind::Setting},
    {Fact::NvLinkMegabytesPerSecond,    "nvlink_megabytes_per_second",      FactKind::Lowest},
    {Fact::FabricState,                 "fabric_state",                     FactKind::Verdict},
    {Fact::FabricStatus,                "fabric_status",                    FactKind::Verdict},
    {Fact::FabricBandwidth,             "fabric_bandwidth",                 FactKind::Verdict},
    {Fact::FabricSummary,               "fabric_summary",                   FactKind::Verdict},
    {Fact::FabricRouteUnhealthy,        "fabric_route_unhealthy",           FactKind::Highest},
    {Fact::RecoveryAction,              "recovery_action",                  FactKind::Verdict},
    {Fact::FailedReadings,              "failed_readings",                  FactKind::Highest},
    {Fact::Failure,                     "failure",                          FactKind::Verdict},
});
// clang-format on

static_assert(std::ranges::is_sorted(factTable, {}, &FactInfo::fact) &&
              factTable.size() == static_cast<std::size_t>(Fact::Failure) + 1);

/// These add up from the driver's start, so only their rise says anything of now.
constexpr auto riseOfCounter = std::to_array<std::pair<Fact, Fact>>({
    {Fact::PcieReplays, Fact::PcieNewReplays},
    {Fact::PowerBrakeMicroseconds, Fact::NewPowerBrakeMicroseconds},
    {Fact::ThermalMicroseconds, Fact::NewThermalMicroseconds},
});

// One alone is a broken sensor, or a query that WSL lacks.
constexpr std::int64_t failedReadingsOfFailedGpu = 2;

const Value* valueOfFact(const Board& board, Fact fact) {
    const auto found = board.facts.find(fact);
    if (found == board.facts.end()) {
        return nullptr;
    }
    const std::optional<Value>& value = found->second;
    return value ? &*value : nullptr;
}

bool replacesEarlier(FactKind kind, const Value& later, const Value& earlier) {
    switch (kind) {
    case FactKind::Text:
    case FactKind::Setting: return false;
    case FactKind::Highest: return later > earlier;
    case FactKind::Lowest: return later < earlier;
    case FactKind::Verdict:
    case FactKind::Level: break;
    }
    return true;
}

} // namespace

std::span<const FactInfo> boardFacts() {
    return factTable;
}

const FactInfo& infoOf(Fact fact) {
    return factTable.at(static_cast<std::size_t>(fact));
}

const FactInfo* findFact(std::string_view key) {
    const auto* found = std::ranges::find(factTable, key, &FactInfo::key);
    return found != factTable.end() ? found : nullptr;
}

bool Board::has(Fact fact) const {
    return valueOfFact(*this, fact) != nullptr;
}

std::optional<std::int64_t> Board::number(Fact fact) const {
    const auto* value = std::get_if<std::int64_t>(valueOfFact(*this, fact));
    return value != nullptr ? std::optional(*value) : std::nullopt;
}

std::optional<std::string> Board::text(Fact fact) const {
    const Value* value = valueOfFact(*this, fact);
    return value != nullptr ? std::optional(rawText(*value)) : std::nullopt;
}

bool Board::hasReadings() const {
    return std::ranges::any_of(facts, [](const auto& entry) { return infoOf(entry.first).isReading(); });
}

bool Board::hasFailed() const {
    return has(Fact::Failure) || number(Fact::FailedReadings) >= failedReadingsOfFailedGpu;
}

std::optional<std::string> Board::uuid() const {
    const std::string given = text(Fact::Uuid).value_or("");
    const bool isBlanked = std::set(given.begin(), given.end()).size() <= std::string_view("GPU-0x*").size();
    return isBlanked ? std::nullopt : std::optional(given);
}

bool Board::differsInHealth(const Board& other) const {
    return hasFailed() != other.hasFailed() || std::ranges::any_of(factTable, [&](const FactInfo& info) {
               const bool isJudged = info.fact == Fact::PcieWidth || (info.isReading() && info.kind != FactKind::Level);
               return isJudged && has(info.fact) && other.has(info.fact) && text(info.fact) != other.text(info.fact);
           });
}

void Board::noteRises(const Board& later) {
    for (const auto& [counter, rise] : riseOfCounter) {
        const auto before = number(counter);
        if (const auto after = later.number(counter); before && after && *after > *before) {
            add(rise, *after - *before);
            if (counter == Fact::PcieReplays) {
                add(Fact::PcieReplayRises, 1);
            }
        }
    }
}

void Board::takeLater(const Board& later) {
    // Without a UUID it may be another node's board, whose counters are its own.
    if (uuid() && uuid() == later.uuid()) {
        noteRises(later);
    }
    for (const auto& [fact, value] : later.facts) {
        const Value* earlier = valueOfFact(*this, fact);
        if (earlier == nullptr || (value && replacesEarlier(infoOf(fact).kind, *value, *earlier))) {
            facts[fact] = value;
        }
    }
    if (slices.empty()) {
        slices = later.slices;
    }
}

Board boardOf(const Device& device) {
    Board board;
    for (const FactInfo& info : factTable) {
        if (const Property* property = findProperty(info.key)) {
            const auto& entry = device.get(*property);
            if (entry && (entry->origin == Origin::Reported || info.kind == FactKind::Text)) {
                board.facts[info.fact] = entry->value;
            }
        }
    }
    return board;
}

std::string sliceProfile(const Device& slice) {
    const auto multiprocessors = slice.number("multiprocessors");
    return splitMigName(slice.name()).profile.value_or(multiprocessors ? formatCount(*multiprocessors, "SM") : "slice");
}

std::optional<bool> isSameBoard(const Board& first, const Board& second) {
    // People blank out UUIDs before they post them, and a container numbers its GPUs anew.
    for (const Fact fact : {Fact::PciAddress, Fact::Index, Fact::Uuid}) {
        if (first.has(fact) && second.has(fact)) {
            return first.text(fact) == second.text(fact);
        }
    }
    return std::nullopt;
}

void numberBoards(std::vector<Board>& boards) {
    std::set<std::int64_t> taken;
    for (const Board& board : boards) {
        taken.insert(board.number(Fact::Index).value_or(-1));
    }
    std::int64_t next = 0;
    for (Board& board : boards) {
        while (taken.contains(next)) {
            ++next;
        }
        board.ordinal = static_cast<int>(board.number(Fact::Index).value_or(next));
        taken.insert(board.ordinal);
    }
    std::ranges::stable_sort(boards, {}, &Board::ordinal);
}

void insertBoard(std::vector<Board>& boards, const Board& board) {
    const auto same =
        std::ranges::find_if(boards, [&board](const Board& each) { return isSameBoard(each, board).value_or(false); });
    if (same != boards.end()) {
        same->takeLater(board);
        return;
    }
    const auto address = board.text(Fact::PciAddress);
    const auto isAfter = [&address](const Board& each) { return address && each.text(Fact::PciAddress) > address; };
    boards.insert(std::ranges::find_if(boards, isAfter), board);
}

} // namespace warpfit
