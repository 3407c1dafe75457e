#include "warpfit/device/health_rules.hpp"

#include "warpfit/device/board_model.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace warpfit {
namespace {

using RuleOutcome = Judgement::Outcome;

constexpr std::string_view resetRemedy =
    "Stop its jobs, and reset it as root with `nvidia-smi -r -i GPU`, or reboot the machine.";

std::string slowdownTimeText(const Board& board, Fact microseconds) {
    constexpr std::int64_t longestMicroseconds = 1'000'000'000'000'000;
    return formatDuration(std::min(board.number(microseconds).value_or(0), longestMicroseconds) * 1000);
}

/// An idle GPU's clock is low anyway.
std::string clockEvidence(const Board& board) {
    const auto now = board.number(Fact::SmClockKhz);
    const auto most = board.number(Fact::MaxSmClockKhz);
    if (!now || !most || *now >= *most) {
        return {};
    }
    return fmt::format(" The SM clock is at {} of {} MHz{}.", formatCount(*now / 1000), formatCount(*most / 1000),
                       isBusy(board) ? "" : ", with no load");
}

Judgement judgeAnswering(const JudgedBoard& judged) {
    const Board& board = judged.board;
    if (board.hasFailed()) {
        const std::int64_t failed = board.number(Fact::FailedReadings).value_or(0);
        return {RuleOutcome::Problem,
                board.text(Fact::Failure).value_or(fmt::format("{} of its readings fail with an error.", failed)),
                board.has(Fact::Failure) ? "No job can use it, and it can keep CUDA from starting on the other GPUs."
                                         : "It is likely in an error state, in which jobs fail or run slowly.",
                "Keep the Xid lines of `dmesg`, and reboot the machine. If it happens again, have the board, its "
                "seating and its power checked."};
    }
    if (const auto action = board.text(Fact::RecoveryAction); action && *action != "None") {
        return {RuleOutcome::Problem, fmt::format("The driver asks for a recovery action: {}.", *action),
                "Jobs on it may fail until then.",
                *action == "Reboot" ? "Stop all jobs, and reboot the machine." : std::string(resetRemedy)};
    }
    if (!board.hasReadings()) {
        return {RuleOutcome::Unread};
    }
    return {RuleOutcome::Well, board.shows(Fact::FailedReadings)
                                   ? "One of its readings fails with an error, as with a broken fan or sensor."
                                   : ""};
}

Judgement judgeFailedRepair(const JudgedBoard& judged) {
    const Board& board = judged.board;
    if (board.shows(Fact::RemapFailed) || board.shows(Fact::UnrepairableMemory)) {
        return {RuleOutcome::Problem,
                board.shows(Fact::RemapFailed) ? "A faulty row of its memory could not be remapped."
                                               : "It reports memory that cannot be repaired.",
                "The fault stays, so jobs that use that memory can fail again.",
                "Take it out of service, and ask for a replacement. A reset does not help."};
    }
    // Boards from before Ampere retire pages, and have no rows to remap.
    if (!board.has(Fact::RemapFailed) &&
        (board.isUnsupported(Fact::RemapPending) || board.has(Fact::RetirementPending))) {
        return {RuleOutcome::Unsupported};
    }
    return wellIfRead(board, {Fact::RemapFailed});
}

Judgement judgeEcc(const JudgedBoard& judged) {
    const Board& board = judged.board;
    const std::int64_t errors = board.number(Fact::UncorrectableErrors).value_or(0);
    const std::string count =
        errors > 0 ? formatCount(errors, "uncorrectable ECC error") + " since the last reset." : "";
    constexpr std::string_view cost = "A job that meets such an error is stopped, and loses its unsaved work.";
    if (board.shows(Fact::SramThresholdExceeded)) {
        return {RuleOutcome::Problem,
                std::string(trimmed(count + " Its SRAM has had more uncorrectable errors than NVIDIA's threshold.")),
                std::string(cost), "Take it out of service, and ask for a replacement."};
    }
    if (errors > 0) {
        return {RuleOutcome::Problem, count, std::string(cost),
                fmt::format("{} If errors come back, ask for a replacement.", resetRemedy)};
    }
    if (board.number(Fact::EccMode) == 0) {
        return {RuleOutcome::Unsupported, "ECC is off, so errors go unnoticed"};
    }
    const std::int64_t old = board.number(Fact::LifetimeUncorrectableErrors).value_or(0);
    return wellIfRead(board, {Fact::UncorrectableErrors},
                      old > 0 ? formatCount(old, "uncorrectable ECC error") + " in its life, none since the last reset."
                              : "");
}

Judgement judgePendingRepair(const JudgedBoard& judged) {
    constexpr auto repairs = std::to_array<std::pair<Fact, std::string_view>>({
        {Fact::RemapPending, "A faulty row of its memory waits to be remapped."},
        {Fact::RetirementPending, "A faulty page of its memory waits to be retired."},
        {Fact::ChannelRepairPending, "A faulty memory channel waits to be repaired."},
        {Fact::TpcRepairPending, "A faulty pair of SMs waits to be repaired."},
    });
    for (const auto& [fact, evidence] : repairs) {
        if (judged.board.shows(fact)) {
            return {RuleOutcome::Problem, std::string(evidence), "The repair takes effect only at a reset.",
                    std::string(resetRemedy)};
        }
    }
    // A paste can end between the two sections.
    if (!judged.board.facts.contains(Fact::RemapPending) && judged.board.isUnsupported(Fact::RetirementPending) &&
        judged.board.shows(Fact::EccMode)) {
        return {RuleOutcome::Unread};
    }
    return wellIfRead(judged.board, {Fact::RemapPending, Fact::RetirementPending});
}

Judgement judgeHardwareSlowdown(const JudgedBoard& judged) {
    const Board& board = judged.board;
    // Old drivers do not split the reason.
    const bool isForHeat = board.shows(board.has(Fact::HardwareThermalSlowdown) ? Fact::HardwareThermalSlowdown
                                                                                : Fact::SoftwareThermalSlowdown);
    std::string evidence;
    if (board.shows(Fact::PowerBrake)) {
        evidence = "The power supply's brake signal is on.";
    } else if (board.shows(Fact::NewPowerBrakeMicroseconds)) {
        evidence = fmt::format("The power supply's brake signal was on for {} between two readings.",
                               slowdownTimeText(board, Fact::NewPowerBrakeMicroseconds));
    } else if (board.shows(Fact::HardwareSlowdown) && !isForHeat) {
        evidence = "The hardware is slowing it down.";
    } else {
        return wellIfRead(
            board, {Fact::HardwareSlowdown, Fact::PowerBrake},
            board.shows(Fact::PowerBrakeMicroseconds)
                ? fmt::format("The power brake has been on for {} since the driver started, but is not now.",
                              slowdownTimeText(board, Fact::PowerBrakeMicroseconds))
                : "");
    }
    return {RuleOutcome::Problem, evidence + clockEvidence(board), "That cuts the clocks to half or less.",
            "Have the power supplies, their feeds and the GPU's power cables checked."};
}

Judgement judgeHeat(const JudgedBoard& judged) {
    const Board& board = judged.board;
    const bool isByHardware = board.shows(Fact::HardwareThermalSlowdown);
    const bool isNow = isByHardware || board.shows(Fact::SoftwareThermalSlowdown);
    if (!isNow && !board.shows(Fact::NewThermalMicroseconds)) {
        return wellIfRead(board, {Fact::SoftwareThermalSlowdown},
                          board.shows(Fact::ThermalMicroseconds)
                              ? fmt::format("Heat has slowed it for {} since the driver started, but does not now.",
                                            slowdownTimeText(board, Fact::ThermalMicroseconds))
                              : "");
    }
    const auto celsius = board.number(Fact::TemperatureCelsius);
    const std::string evidence = isNow ? "It is slowed down by heat"
                                       : fmt::format("Heat slowed it for {} between two readings",
                                                     slowdownTimeText(board, Fact::NewThermalMicroseconds));
    return {RuleOutcome::Problem,
            evidence + (celsius ? fmt::format(", at {} °C.", *celsius) : ".") + clockEvidence(board),
            isByHardware ? "That cuts the clocks to half or less, and a job on several GPUs waits for the slowest."
                         : "Its clocks drop until it cools, and a job on several GPUs waits for the slowest.",
            isLaptopGpu(board.text(Fact::Name).value_or(""))
                ? "Clear the vents, and choose the laptop's performance or fan mode."
                : "Have its fans, airflow and heat sink checked. If the core is cool, its memory may be what is hot."};
}

Judgement judgePowerLimit(const JudgedBoard& judged) {
    // nvidia-smi's table rounds to watts.
    constexpr std::int64_t roundingMilliwatts = 1000;
    const Board& board = judged.board;
    const auto limit = board.number(Fact::PowerLimitMilliwatts);
    const auto usual = board.number(Fact::DefaultPowerLimitMilliwatts);
    if (!limit || !usual) {
        return wellIfRead(board, {limit ? Fact::DefaultPowerLimitMilliwatts : Fact::PowerLimitMilliwatts});
    }
    if (*usual - *limit < roundingMilliwatts) {
        return {};
    }
    return {RuleOutcome::Problem,
            fmt::format("Its power limit is {}, below the default of {}.", wattsText(*limit), wattsText(*usual)),
            "Kernels that would draw more run at lower clocks.",
            isLaptopGpu(board.text(Fact::Name).value_or(""))
                ? "Plug the laptop in, and choose its performance mode."
                : fmt::format("Unless that is meant, restore it as root with `nvidia-smi -i GPU -pl {}`. If it stays "
                              "low, the server's controller or a power cable holds it down.",
                              *usual / 1000)};
}

// clang-format off
constexpr auto ruleTable = std::to_array<HealthRule>({
    // code                   subject                   label              command                 judge
    {"gpu_error",             "GPU response",           "Out of order",    "nvidia-smi -q",        judgeAnswering},
    {"memory_repair_failed",  "failed memory repairs",  "Repair failed",   "nvidia-smi -q",        judgeFailedRepair},
    {"ecc_uncorrectable",     "ECC errors",             "ECC errors",      "nvidia-smi -q",        judgeEcc},
    {"memory_repair_pending", "pending memory repairs", "Repair pending",  "nvidia-smi -q",        judgePendingRepair},
    {"nvlink_down",           "NVLinks",                "NVLink down",     "nvidia-smi nvlink -s", judgeNvLinks},
    {"hardware_slowdown",     "hardware slowdown",      "Slowed down",     "nvidia-smi -q",        judgeHardwareSlowdown},
    {"thermal_slowdown",      "thermal slowdown",       "Too hot",         "nvidia-smi -q",        judgeHeat},
    {"pcie_width",            "PCIe links",             "PCIe link",       "nvidia-smi -q",        judgePcieLink},
    {"power_limit",           "power limits",           "Power limit",     "nvidia-smi -q",        judgePowerLimit},
});
// clang-format on

} // namespace

std::span<const HealthRule> healthRules() {
    return ruleTable;
}

Judgement wellIfRead(const Board& board, std::initializer_list<Fact> facts, std::string note) {
    if (std::ranges::any_of(facts, [&board](Fact fact) { return board.has(fact); })) {
        return {RuleOutcome::Well, std::move(note)};
    }
    const bool isUnsupported = std::ranges::any_of(facts, [&board](Fact fact) { return board.isUnsupported(fact); });
    return {isUnsupported ? RuleOutcome::Unsupported : RuleOutcome::Unread};
}

bool isBusy(const Board& board) {
    // A desktop alone uses a few per cent.
    constexpr std::int64_t leastPercent = 10;
    return board.number(Fact::UtilizationPercent) >= leastPercent;
}

std::string wattsText(std::int64_t milliwatts) {
    return formatDecimal(static_cast<double>(milliwatts) / 1000, 0) + " W";
}

} // namespace warpfit
