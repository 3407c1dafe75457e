#include "warpfit/gpu/nvml_board.hpp"

#include "warpfit/device/reading.hpp"

#include <fmt/format.h>

#include <thread>

namespace warpfit {
namespace {

using namespace nvml;

std::string addressOfPci(const PciInfo& pci) {
    return fmt::format("{:04X}:{:02X}:{:02X}.0", pci.domain, pci.bus, pci.device);
}

/// Sets what a call gives, and keeps apart what a board lacks from what could not be read.
struct BoardReader {
    const Library& library;
    Handle gpu;
    Board board;

    /// True if there is a value.
    bool note(std::initializer_list<Fact> facts, Status status) {
        if (status == notSupported || status == functionNotFound || status == versionMismatch) {
            for (const Fact fact : facts) {
                board.facts.try_emplace(fact);
            }
        } else if (const auto failure = nvmlFailure(status)) {
            board.facts[Fact::Failure] = *failure;
        } else if (status == unknownError || status == timedOut) {
            board.add(Fact::FailedReadings, 1);
        }
        return status == success;
    }

    template <typename Number = unsigned, typename Function, typename... Arguments>
    void number(Fact fact, std::int64_t scale, const Function& call, Arguments... arguments) {
        if (Number value = 0; note({fact}, call(gpu, arguments..., &value))) {
            board.facts[fact] = static_cast<std::int64_t>(value) * scale;
        }
    }

    /// An old driver fails on a field that it does not know, which is no fault of the GPU.
    [[nodiscard]] std::optional<std::int64_t> field(unsigned id, unsigned scope = 0) const {
        FieldValue value{id, scope};
        if (library.fieldValues(gpu, 1, &value) != success || value.status != success) {
            return std::nullopt;
        }
        const std::uint64_t high = value.type == unsignedIntValue ? 0 : value.value[1];
        return static_cast<std::int64_t>(value.value[0] | (high << 32U));
    }
};

/// What changes from moment to moment.
Board sampleCounters(const Library& library, Handle gpu) {
    constexpr auto flagsOfBits = std::to_array<std::pair<std::uint64_t, Fact>>({
        {hardwareSlowdownBit, Fact::HardwareSlowdown},
        {softwareThermalBit, Fact::SoftwareThermalSlowdown},
        {hardwareThermalBit, Fact::HardwareThermalSlowdown},
        {powerBrakeBit, Fact::PowerBrake},
    });
    BoardReader reader{library, gpu};
    unsigned long long mask = 0;
    if (reader.note({Fact::HardwareSlowdown, Fact::SoftwareThermalSlowdown}, library.readClockEvents(gpu, &mask))) {
        for (const auto& [bit, fact] : flagsOfBits) {
            reader.board.facts[fact] = (mask & bit) != 0 ? 1 : 0;
        }
    }
    reader.number(Fact::PcieReplays, 1, library.replays);
    for (const auto& [id, fact] : {std::pair{softwareThermalNsField, Fact::ThermalMicroseconds},
                                   std::pair{powerBrakeNsField, Fact::PowerBrakeMicroseconds}}) {
        if (const auto nanoseconds = reader.field(id)) {
            reader.board.facts[fact] = *nanoseconds / 1000;
        }
    }
    return reader.board;
}

void readLoad(BoardReader& reader) {
    const Library& library = reader.library;
    if (Utilization use{}; reader.note({Fact::UtilizationPercent}, library.utilization(reader.gpu, &use))) {
        reader.board.facts[Fact::UtilizationPercent] = std::int64_t{use.gpu};
    }
    reader.number(Fact::PcieGeneration, 1, library.linkGeneration);
    reader.number(Fact::PcieWidth, 1, library.linkWidth);
    reader.number(Fact::PcieMaxWidth, 1, library.maxLinkWidth);
    reader.number(Fact::SmClockKhz, 1000, library.clock, smClock);
    reader.number(Fact::TemperatureCelsius, 1, library.temperature, coreSensor);
    reader.number(Fact::FanPercent, 1, library.fanSpeed);
    reader.number(Fact::PowerMilliwatts, 1, library.power);
    reader.number(Fact::PowerLimitMilliwatts, 1, library.powerLimit);
    reader.number(Fact::DefaultPowerLimitMilliwatts, 1, library.defaultPowerLimit);
    reader.number(Fact::ComputeMode, 1, library.computeMode);
}

void readMemoryHealth(BoardReader& reader) {
    auto& [library, gpu, board] = reader;
    reader.number<unsigned long long>(Fact::UncorrectableErrors, 1, library.eccErrors, uncorrectedErrors, sinceReset);
    reader.number<unsigned long long>(Fact::LifetimeUncorrectableErrors, 1, library.eccErrors, uncorrectedErrors,
                                      inLifetime);
    if (SramStatus sram{}; reader.note({Fact::SramThresholdExceeded}, library.sramStatus(gpu, &sram))) {
        board.facts[Fact::SramThresholdExceeded] = std::int64_t{sram.isOverThreshold};
    }
    unsigned rows = 0;
    unsigned isPending = 0;
    unsigned hasFailed = 0;
    if (reader.note({Fact::RemapPending, Fact::RemapFailed},
                    library.remappedRows(gpu, &rows, &rows, &isPending, &hasFailed))) {
        board.facts[Fact::RemapPending] = std::int64_t{isPending};
        board.facts[Fact::RemapFailed] = std::int64_t{hasFailed};
    }
    reader.number(Fact::RetirementPending, 1, library.retirementPending);
    if (RepairStatus repair{}; library.repairStatus(gpu, &repair) == success) {
        board.facts[Fact::ChannelRepairPending] = std::int64_t{repair.isChannelPending};
        board.facts[Fact::TpcRepairPending] = std::int64_t{repair.isTpcPending};
    }
    if (unsigned isUnrepairable = 0; library.unrepairableMemory(gpu, &isUnrepairable) == success) {
        board.facts[Fact::UnrepairableMemory] = std::int64_t{isUnrepairable};
    }
    // In nvidia-smi's words, by nvmlDeviceGpuRecoveryAction_t.
    constexpr std::array actions{"None", "Reset", "Reboot", "Drain P2P", "Drain and Reset"};
    if (const auto action = reader.field(recoveryActionField)) {
        board.facts[Fact::RecoveryAction] =
            *action >= 0 && *action < std::ssize(actions) ? actions.at(*action) : fmt::format("number {}", *action);
    }
}

void readFabric(BoardReader& reader) {
    auto& [library, gpu, board] = reader;
    FabricInfoV2 fabric{};
    if (library.fabricV2(gpu, &fabric) != success && library.fabric(gpu, &fabric.info) != success) {
        return;
    }
    if (fabric.info.state == fabricCompleted) {
        board.facts[Fact::FabricState] = "Completed";
        board.facts[Fact::FabricStatus] =
            fabric.info.status == success ? "Success" : library.errorText(fabric.info.status);
    } else if (fabric.info.state != 0) {
        board.facts[Fact::FabricState] = fabric.info.state == 1 ? "Not Started" : "In Progress";
    }
    if ((fabric.healthMask & fabricFlagMask) == fabricFlagSet) {
        board.facts[Fact::FabricBandwidth] = "Degraded";
    }
    if (((fabric.healthMask >> fabricRouteShift) & fabricFlagMask) == fabricFlagSet) {
        board.facts[Fact::FabricRouteUnhealthy] = 1;
    }
}

std::vector<std::string> readNvLinks(BoardReader& reader) {
    auto& [library, gpu, board] = reader;
    std::vector<std::string> peers;
    if (!board.has(Fact::NvLinks)) {
        unsigned state = 0;
        const Status status = library.nvLinkState(gpu, 0, &state);
        reader.note({Fact::ActiveNvLinks}, status == invalidArgument ? notSupported : status);
        return peers;
    }
    for (unsigned link = 0; link < mostNvLinks; ++link) {
        if (unsigned isActive = 0; library.nvLinkState(gpu, link, &isActive) != success || isActive == 0) {
            continue;
        }
        if (!board.has(Fact::NvLinkMegabytesPerSecond)) {
            const auto speed = reader.field(linkSpeedField, link);
            if (const auto rate = speed ? speed : reader.field(commonLinkSpeedField); rate > 0) {
                board.facts[Fact::NvLinkMegabytesPerSecond] = rate;
            }
        }
        if (unsigned type = 0; library.nvLinkPeerType(gpu, link, &type) == success && type == switchDevice) {
            board.add(Fact::SwitchNvLinks, 1);
        } else if (PciInfo pci{}; library.nvLinkPeer(gpu, link, &pci) == success) {
            peers.push_back(addressOfPci(pci));
        }
    }
    if (const auto links = reader.field(switchLinksField); links > 0 && !board.has(Fact::SwitchNvLinks)) {
        board.facts[Fact::SwitchNvLinks] = std::min(links, board.number(Fact::ActiveNvLinks));
    }
    return peers;
}

} // namespace

std::optional<std::string> nvmlFailure(Status status) {
    switch (status) {
    case gpuIsLost:
    case gpuNotFound: return std::string(lostGpuText);
    case resetRequired: return std::string(resetRequiredText);
    case insufficientPower: return "Its power cables are not properly attached.";
    case interruptIssue: return "The driver gets no interrupts from it.";
    default: return std::nullopt;
    }
}

NvmlBoard readBoard(const Library& library, Handle gpu, const Device& device) {
    constexpr auto samplePeriod = std::chrono::milliseconds(100);
    const auto start = std::chrono::steady_clock::now();
    Board counters = sampleCounters(library, gpu);
    bool isAlwaysSlowed = counters.shows(Fact::HardwareSlowdown);
    BoardReader reader{library, gpu, boardOf(device)};
    if (PciInfo pci{}; library.pciInfo(gpu, &pci) == success) {
        reader.board.facts[Fact::PciAddress] = addressOfPci(pci);
    }
    if (int version = 0; library.cudaVersion(&version) == success) {
        reader.board.facts[Fact::DriverCudaVersion] = version;
    }
    readLoad(reader);
    readMemoryHealth(reader);
    readFabric(reader);
    const auto peers = readNvLinks(reader);
    for (int sample = 1; sample <= 2 && !reader.board.hasFailed(); ++sample) {
        std::this_thread::sleep_until(start + (sample * samplePeriod));
        const Board later = sampleCounters(library, gpu);
        isAlwaysSlowed = isAlwaysSlowed && later.shows(Fact::HardwareSlowdown);
        counters.noteRises(later);
        counters.takeLater(later);
    }
    // NVML also sets it for a moment while the clocks change.
    if (counters.has(Fact::HardwareSlowdown)) {
        counters.facts[Fact::HardwareSlowdown] = isAlwaysSlowed ? 1 : 0;
    }
    reader.board.takeLater(counters);
    return {reader.board, peers};
}

} // namespace warpfit
