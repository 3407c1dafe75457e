#include "warpfit/read/devices/smi_fields.hpp"

#include "warpfit/device/compute_capability.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace warpfit::smi {
namespace {

enum class ValueForm : std::uint8_t {
    Words,
    Release,
    Uuid,
    Count,
    Switch,
    HexId,
    Mebibytes,
    Watts,
    Megahertz,
    CudaRelease,
    ComputeMode,
    Capability,
    Address,
    Celsius,
    Percent,
    Microseconds,
    Verdict, ///< Words that may start as those for no value do: "Not Started".
    Tally,   ///< One of several counts that add up to the fact.
    Reset,   ///< Yes where the GPU needs one.
};

struct SmiField {
    std::string_view key;
    ValueForm form;
    std::string_view columns; ///< Of --query-gpu.
    std::string_view labels;  ///< Of -q and -q -x, with "heading/" where the label alone is ambiguous.
};

// From driver 610, the two versions are called KMD and CUDA UMD.
// clang-format off
constexpr auto smiFields = std::to_array<SmiField>({
    // key                             form                    columns                                labels
    {"driver_version",                 ValueForm::Release,     "driver_version|kmd_version",          "driver version|driver_version|kmd version|kmd_version"},
    {"driver_cuda_version",            ValueForm::CudaRelease, "",                                    "cuda version|cuda_version|cuda umd version|cuda_umd_version"},
    {"name",                           ValueForm::Words,       "name|gpu_name",                       "product name|product_name"},
    {"architecture",                   ValueForm::Words,       "",                                    "product architecture|product_architecture"},
    {"compute_capability",             ValueForm::Capability,  "compute_cap",                         ""},
    {"nvml_index",                     ValueForm::Count,       "index",                               ""},
    {"uuid",                           ValueForm::Uuid,        "uuid|gpu_uuid",                       "gpu uuid|uuid"},
    {"serial_number",                  ValueForm::Words,       "serial|gpu_serial",                   "serial number|serial"},
    {"vbios_version",                  ValueForm::Words,       "vbios_version",                       "vbios version|vbios_version"},
    {"pci_address",                    ValueForm::Address,     "pci.bus_id|gpu_bus_id",               "bus id|pci_bus_id"},
    {"pci_product_id",                 ValueForm::HexId,       "pci.device_id",                       "device id|pci_device_id"},
    {"pci_subsystem_id",               ValueForm::HexId,       "pci.sub_device_id",                   "sub system id|pci_sub_system_id"},
    {"pcie_generation",                ValueForm::Count,       "pcie.link.gen.current",               "pcie generation/current|current_link_gen"},
    {"pcie_max_generation",            ValueForm::Count,       "pcie.link.gen.max",                   "pcie generation/max|max_link_gen"},
    {"pcie_width",                     ValueForm::Count,       "pcie.link.width.current",             "link width/current|current_link_width"},
    {"pcie_max_width",                 ValueForm::Count,       "pcie.link.width.max",                 "link width/max|max_link_width"},
    {"multi_gpu_board",                ValueForm::Switch,      "",                                    "multigpu board|multigpu_board"},
    {"persistence_mode",               ValueForm::Switch,      "persistence_mode",                    "persistence mode|persistence_mode"},
    {"compute_mode",                   ValueForm::ComputeMode, "compute_mode",                        "compute mode|compute_mode"},
    {"ecc_enabled",                    ValueForm::Switch,      "ecc.mode.current",                    "ecc mode/current|current_ecc"},
    {"ecc_after_reboot",               ValueForm::Switch,      "ecc.mode.pending",                    "ecc mode/pending|pending_ecc"},
    {"nvml_memory_bytes",              ValueForm::Mebibytes,   "memory.total",                        "fb memory usage/total|shared fb memory usage/total|fb_memory_usage/total"},
    {"max_sm_clock_khz",               ValueForm::Megahertz,   "clocks.max.sm",                       "max clocks/sm|max_clocks/sm_clock"},
    {"power_limit_milliwatts",         ValueForm::Watts,       "enforced.power.limit|power.limit",    "enforced power limit|enforced_power_limit|current power limit|current_power_limit"},
    {"default_power_limit_milliwatts", ValueForm::Watts,       "power.default_limit",                 "default power limit|default_power_limit"},
    {"mig_mode",                       ValueForm::Switch,      "mig.mode.current",                    "mig mode/current|current_mig"},
    {"mig_gpu_instance",               ValueForm::Count,       "",                                    "gpu instance id|gpu_instance_id"},
    {"mig_compute_instance",           ValueForm::Count,       "",                                    "compute instance id|compute_instance_id"},
    {"multiprocessors",                ValueForm::Count,       "",                                    "multiprocessor count|multiprocessor_count"},
    // Readings, which only a board has.
    {"pcie_replays",                   ValueForm::Count,       "",                                    "replays since reset|replay_counter"},
    {"utilization_percent",            ValueForm::Percent,     "utilization.gpu",                     "utilization/gpu|gpu_util"},
    {"sm_clock_khz",                   ValueForm::Megahertz,   "clocks.current.sm|clocks.sm",         "clocks/sm|clocks/sm_clock"},
    {"temperature_celsius",            ValueForm::Celsius,     "temperature.gpu",                     "gpu current temp|gpu_temp"},
    {"fan_percent",                    ValueForm::Percent,     "fan.speed",                           "fan speed|fan_speed"},
    {"power_milliwatts",               ValueForm::Watts,       "power.draw|power.draw.average",       "power draw|power_draw|instantaneous power draw|instant_power_draw"},
    {"hardware_slowdown",              ValueForm::Switch,      "reasons.hw_slowdown",                 "reasons/hw slowdown|reason_hw_slowdown"},
    {"power_brake",                    ValueForm::Switch,      "reasons.hw_power_brake_slowdown",     "reasons/hw power brake slowdown|reason_hw_power_brake_slowdown"},
    {"hardware_thermal_slowdown",      ValueForm::Switch,      "reasons.hw_thermal_slowdown",         "reasons/hw thermal slowdown|reason_hw_thermal_slowdown"},
    {"software_thermal_slowdown",      ValueForm::Switch,      "reasons.sw_thermal_slowdown",         "reasons/sw thermal slowdown|reason_sw_thermal_slowdown"},
    {"power_brake_microseconds",       ValueForm::Microseconds, "",                                   "counters/hw power braking|reasons_counters_hw_power_brake"},
    {"thermal_microseconds",           ValueForm::Microseconds, "",                                   "counters/sw thermal slowdown|reasons_counters_sw_therm_slowdown"},
    {"uncorrectable_errors",           ValueForm::Tally,       "ecc.errors.uncorrected.volatile.total",  "volatile/uncorrectable"},
    {"lifetime_uncorrectable_errors",  ValueForm::Tally,       "ecc.errors.uncorrected.aggregate.total", "aggregate/uncorrectable"},
    {"sram_threshold_exceeded",        ValueForm::Switch,      "",                                    "sram threshold exceeded|sram_threshold_exceeded"},
    {"remap_pending",                  ValueForm::Switch,      "remapped_rows.pending",               "remapped rows/pending|remapped_row_pending|remapped rows|remapped_rows"},
    {"remap_failed",                   ValueForm::Switch,      "remapped_rows.failure",               "remapping failure occurred|remapped_row_failure"},
    {"retirement_pending",             ValueForm::Switch,      "retired_pages.pending",               "pending page blacklist|pending page retirement|retired pages/pending|pending_blacklist|pending_retirement"},
    {"channel_repair_pending",         ValueForm::Switch,      "",                                    "channel repair pending|channel_repair_pending"},
    {"tpc_repair_pending",             ValueForm::Switch,      "",                                    "tpc repair pending|tpc_repair_pending"},
    {"unrepairable_memory",            ValueForm::Switch,      "",                                    "unrepairable memory|unrepairable_memory"},
    {"fabric_state",                   ValueForm::Verdict,     "fabric.state",                        "fabric/state"},
    {"fabric_status",                  ValueForm::Verdict,     "fabric.status",                       "fabric/status"},
    {"fabric_bandwidth",               ValueForm::Verdict,     "",                                    "health/bandwidth"},
    {"fabric_summary",                 ValueForm::Verdict,     "",                                    "health/summary"},
    {"fabric_route_unhealthy",         ValueForm::Switch,      "",                                    "route unhealthy|route_unhealthy"},
    {"recovery_action",                ValueForm::Verdict,     "gpu_recovery_action",                 "gpu recovery action|gpu_recovery_action"},
    {"reset_required",                 ValueForm::Reset,       "reset_status.reset_required",         "reset required|reset_required"},
    {"reset_recommended",              ValueForm::Reset,       "reset_status.drain_and_reset_recommended", "drain and reset recommended|drain_and_reset_recommended"},
});
// clang-format on

constexpr std::size_t longestValueBytes = 256;
constexpr std::size_t longestCounterBytes = 19;

using KeysByName = std::map<std::string_view, std::string_view>;

KeysByName keysBy(std::string_view SmiField::* names) {
    KeysByName keys;
    for (const SmiField& field : smiFields) {
        for (const std::string_view name : split(field.*names, "|")) {
            keys.emplace(name, field.key);
        }
    }
    return keys;
}

std::string_view keyIn(const KeysByName& keys, std::string_view name) {
    const auto found = keys.find(name);
    return found != keys.end() ? found->second : "";
}

bool meansNoValue(std::string_view lower) {
    constexpr std::array<std::string_view, 9> starts{"[",       "n/a",  "not ",       "insufficient", "err",
                                                     "unknown", "gpu ", "deprecated", "requested"};
    return lower.empty() || std::ranges::any_of(starts, [lower](auto start) { return lower.starts_with(start); });
}

std::optional<std::int64_t> hexValue(std::string_view text) {
    text.remove_prefix(text.starts_with("0x") ? 2 : 0);
    std::uint32_t value = 0;
    const char* const end = std::to_address(text.end());
    const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value, 16);
    return stop == end && error == std::errc() ? std::optional<std::int64_t>(value) : std::nullopt;
}

/// Domain, bus and slot.
std::optional<std::array<std::int64_t, 3>> addressParts(std::string_view text) {
    const auto parts = split(text, ":.");
    if (parts.size() != 4 || parts[0].size() < 4 || parts[1].size() != 2 || parts[2].size() != 2 ||
        parts[3].size() != 1) {
        return std::nullopt;
    }
    const auto domain = hexValue(parts[0]);
    const auto bus = hexValue(parts[1]);
    const auto slot = hexValue(parts[2]);
    return domain && bus && slot ? std::optional(std::array{*domain, *bus, *slot}) : std::nullopt;
}

/// A whole number, whose unit `nounits` leaves out.
std::optional<std::int64_t> wholeAmount(std::string_view lower, std::string_view unit, std::int64_t scale) {
    constexpr std::int64_t largest = 100'000'000;
    const auto number = toInteger(trimmed(lower.substr(0, lower.size() - (lower.ends_with(unit) ? unit.size() : 0))));
    return number && *number >= 0 && *number <= largest ? std::optional(*number * scale) : std::nullopt;
}

std::optional<std::int64_t> milliwattsIn(std::string_view lower) {
    constexpr double mostWatts = 100'000;
    const std::string number =
        replaced(trimmed(lower.substr(0, lower.size() - (lower.ends_with('w') ? 1 : 0))), ",", ".");
    double watts = -1;
    const char* const end = number.data() + number.size();
    // Three decimals would be a thousands separator.
    const bool isPlain = std::from_chars(number.data(), end, watts).ptr == end &&
                         number.size() - std::min(number.find('.'), number.size()) <= 3;
    return isPlain && watts >= 0 && watts <= mostWatts ? std::optional<std::int64_t>(std::llround(watts * 1000))
                                                       : std::nullopt;
}

std::optional<std::int64_t> positionAmong(std::string_view word, std::initializer_list<std::string_view> choices) {
    const auto* found = std::ranges::find_if(
        choices, [word](std::string_view spellings) { return std::ranges::count(split(spellings, "|"), word) > 0; });
    return found != choices.end() ? std::optional<std::int64_t>(found - choices.begin()) : std::nullopt;
}

std::string_view firstWordOf(std::string_view text) {
    return text.substr(0, text.find(' '));
}

std::optional<Value> valueIn(ValueForm form, std::string_view text, std::string_view lower) {
    const auto textIf = [](bool isValid, std::string_view value) {
        return isValid ? std::optional<Value>(singleLine(value)) : std::nullopt;
    };
    switch (form) {
        using enum ValueForm;
    case Words: return textIf(true, text);
    case Release: {
        const std::string_view release = firstWordOf(text);
        return textIf(release.find_first_not_of("0123456789.") == std::string_view::npos &&
                          split(release, ".").size() > 1,
                      release);
    }
    case Uuid: return textIf(contains(text, "-") && !contains(text, " "), text);
    case Count: return wholeAmount(lower, "x", 1);
    case Celsius: return wholeAmount(lower, "c", 1);
    case Percent: return wholeAmount(lower, "%", 1);
    case Microseconds: return lower.size() < longestCounterBytes ? toInteger(firstWordOf(lower)) : std::nullopt;
    case Tally: return lower.size() < longestCounterBytes ? toInteger(lower) : std::nullopt;
    case Verdict: return textIf(true, text);
    case Reset: return positionAmong(lower, {"no", "yes"});
    // A star marks a mode that waits for a reset.
    case Switch:
        return positionAmong(lower.substr(0, lower.find('*')),
                             {"disabled|off|no|not active|false|0", "enabled|on|yes|active|true|1"});
    case HexId: return hexValue(lower);
    case Mebibytes: return wholeAmount(lower, "mib", mebibyte);
    case Watts: return milliwattsIn(lower);
    case Megahertz: return wholeAmount(lower, "mhz", 1000);
    case CudaRelease: {
        const auto release = ComputeCapability::parse(firstWordOf(lower));
        return release ? std::optional<Value>((release->major * 1000) + (release->minor * 10)) : std::nullopt;
    }
    case ComputeMode:
        return positionAmong(lower, {"default", "exclusive_thread|thread", "prohibited", "exclusive_process|process"});
    case Capability:
    case Address: break;
    }
    return std::nullopt;
}

bool putCapability(Facts& facts, std::string_view text) {
    // A spreadsheet makes 9 of 9.0, and 8,6 of 8.6.
    const auto capability =
        ComputeCapability::parse(text.size() <= 2 ? fmt::format("{}.0", text) : replaced(text, ",", "."));
    if (capability) {
        facts.try_emplace("compute_capability_major", capability->major);
        facts.try_emplace("compute_capability_minor", capability->minor);
    }
    return capability.has_value();
}

bool putAddress(Facts& facts, std::string_view text) {
    const auto parts = addressParts(text);
    if (parts) {
        const auto [domain, bus, slot] = *parts;
        facts.try_emplace("pci_domain", domain);
        facts.try_emplace("pci_bus", bus);
        facts.try_emplace("pci_device", slot);
        facts.try_emplace("pci_address", fmt::format("{:04X}:{:02X}:{:02X}.{}", domain, bus, slot, text.back()));
    }
    return parts.has_value();
}

bool meansUnsupported(std::string_view lower) {
    return containsAny(lower, {"n/a", "not supported", "deprecated"});
}

/// So that the spellings of old and new drivers are one: "clocks_throttle_reason_x" and "clocks_event_reason_x".
std::string_view fromReasonOn(std::string_view name) {
    return name.starts_with("clocks") ? name.substr(std::min(name.find("reason"), name.size())) : "";
}

void putReading(Board& board, const SmiField& field, std::string_view text, std::string_view lower) {
    const FactInfo* info = findFact(field.form == ValueForm::Reset ? "recovery_action" : field.key);
    if (info == nullptr || noteFailure(board, lower) || containsAny(lower, {"permission"}) || lower.empty()) {
        return;
    }
    if (meansUnsupported(lower)) {
        board.facts.try_emplace(info->fact);
        return;
    }
    // A fabric's status can be any of NVML's errors.
    if (info->fact != Fact::FabricStatus && containsAny(lower, {"err!", "unknown error"})) {
        board.add(Fact::FailedReadings, 1);
        return;
    }
    const auto value = info->isReading() ? valueIn(field.form, text, lower) : std::nullopt;
    const auto* number = value ? std::get_if<std::int64_t>(&*value) : nullptr;
    if (field.form == ValueForm::Reset) {
        if (number != nullptr && *number == 1) {
            board.facts[info->fact] = "Reset";
        }
    } else if (field.form == ValueForm::Tally && number != nullptr) {
        board.add(info->fact, *number);
    } else if (value && !board.has(info->fact)) {
        board.facts[info->fact] = value;
    }
}

} // namespace

std::string_view keyOfLabel(std::string_view heading, std::string_view label) {
    static const KeysByName keys = keysBy(&SmiField::labels);
    const std::string_view key = keyIn(keys, fromReasonOn(label).empty() ? label : fromReasonOn(label));
    return key.empty() ? keyIn(keys, fmt::format("{}/{}", heading, label)) : key;
}

std::string_view keyOfColumn(std::string_view column) {
    static const KeysByName keys = keysBy(&SmiField::columns);
    return keyIn(keys, fromReasonOn(column).empty() ? column : fromReasonOn(column));
}

bool putFact(Facts& facts, std::string_view key, std::string_view text) {
    text = trimmed(text);
    const auto* field = std::ranges::find(smiFields, key, &SmiField::key);
    if (field == smiFields.end() || text.size() > longestValueBytes) {
        return false;
    }
    const std::string lower = lowerCase(text);
    if (meansNoValue(lower)) {
        return true;
    }
    if (field->form == ValueForm::Capability) {
        return putCapability(facts, text);
    }
    if (field->form == ValueForm::Address) {
        return putAddress(facts, text);
    }
    const auto value = valueIn(field->form, text, lower);
    if (value) {
        facts.try_emplace(field->key, *value);
    }
    return value.has_value();
}

bool noteFailure(Board& board, std::string_view lower) {
    const bool isLost = contains(lower, "gpu is lost");
    if (isLost || contains(lower, "gpu requires reset")) {
        board.facts[Fact::Failure] = std::string(isLost ? lostGpuText : resetRequiredText);
        return true;
    }
    return false;
}

bool putFact(ListedGpu& gpu, std::string_view key, std::string_view text) {
    text = trimmed(text);
    const auto* field = std::ranges::find(smiFields, key, &SmiField::key);
    if (field == smiFields.end() || text.size() > longestValueBytes) {
        return false;
    }
    putReading(gpu.readings, *field, text, lowerCase(text));
    return isOnlyReading(key) || putFact(gpu.facts, key, text);
}

bool isOnlyReading(std::string_view key) {
    return !key.empty() && findProperty(key) == nullptr;
}

Board boardOf(const ListedGpu& gpu) {
    Board board = gpu.readings;
    for (const auto& [key, value] : gpu.facts) {
        if (const FactInfo* info = findFact(key); info != nullptr && !info->isReading()) {
            board.facts[info->fact] = value;
        }
    }
    for (const auto& [number, slice] : gpu.slices) {
        const auto multiprocessors = textIn(slice, "multiprocessors");
        board.slices.push_back(textIn(slice, "name").value_or(multiprocessors ? *multiprocessors + " SMs" : "slice"));
    }
    return board;
}

std::optional<std::string> textIn(const Facts& facts, std::string_view key) {
    const auto found = facts.find(key);
    return found != facts.end() ? std::optional(rawText(found->second)) : std::nullopt;
}

bool isPciAddress(std::string_view text) {
    return addressParts(text).has_value();
}

bool hasGpuBrand(std::string_view name) {
    return positionAmong(lowerCase(firstWordOf(trimmed(name))), {"nvidia|geforce|tesla|quadro|titan|grid|rtx"})
        .has_value();
}

} // namespace warpfit::smi
