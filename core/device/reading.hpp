#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpfit {

enum class Sensor : std::uint8_t {
    GpuUtilization,
    MemoryUtilization,
    MemoryUsed,
    MemoryTotal,
    SmClock,
    MemoryClock,
    Power,
    PowerLimit,
    Temperature,
};
inline constexpr std::size_t sensorCount = 9;

struct SensorInfo {
    std::string_view key; ///< For CSV; it ends in the unit.
    std::string_view label;
    std::string_view unit;
};

const SensorInfo& infoOf(Sensor sensor);

/// Why a reading has no value.
enum class Absence : std::uint8_t { Unsupported, NoPermission, Failed, GpuLost };

/// "not supported by this GPU"
std::string_view absenceText(Absence absence);

template <typename T>
struct Sensed {
    std::optional<T> value;
    Absence absence = Absence::Unsupported;
};

struct GpuProcess {
    unsigned id = 0;
    std::string name; ///< Empty if it is in another container.
    std::string_view kind;
    std::optional<std::int64_t> memoryBytes;
};

/// What a GPU was doing at one moment.
struct Reading {
    std::chrono::system_clock::time_point time;
    std::array<Sensed<double>, sensorCount> sensors;
    Sensed<std::uint64_t> throttleMask; ///< NVML's clock event reasons.
    Sensed<std::vector<GpuProcess>> processes;

    [[nodiscard]] const Sensed<double>& operator[](Sensor sensor) const {
        return sensors.at(static_cast<std::size_t>(sensor));
    }
    [[nodiscard]] bool isGpuLost() const;
};

// Some of NVML's clock event reasons. All but the first are problems.
inline constexpr std::uint64_t powerCapBit = 0x4;
inline constexpr std::uint64_t hardwareSlowdownBit = 0x8;
inline constexpr std::uint64_t softwareThermalBit = 0x20;
inline constexpr std::uint64_t hardwareThermalBit = 0x40;
inline constexpr std::uint64_t powerBrakeBit = 0x80;

/// Why the clocks are below their highest, as phrases such as "the power limit".
std::vector<std::string> throttleReasons(std::uint64_t mask);

/// ISO 8601 in UTC, to the second.
std::string timeText(std::chrono::system_clock::time_point time);

} // namespace warpfit
