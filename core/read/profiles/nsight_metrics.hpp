#pragma once

#include "warpfit/device/device.hpp"
#include "warpfit/profile/recorded_launch.hpp"
#include "warpfit/read/profiles/locale_numbers.hpp"

#include <array>
#include <functional>

// What Nsight Compute says of a launch, in whichever form it printed it.
namespace warpfit::nsight {

enum class Metric : std::uint8_t {
    KernelName,
    Capability,
    CapabilityMajor,
    CapabilityMinor,
    BlockSize,
    GridSize,
    Registers,
    StaticShared,
    DynamicShared,
    Barriers,
    BarrierLimit,
    ClusterSize,
    ClusterX,
    ClusterY,
    ClusterZ,
    Theoretical,
    Achieved,
    Count,
};

/// By its name or label in lower case; absent for the many that are not used.
std::optional<Metric> metricNamed(std::string_view name);

struct Cell {
    std::string value;
    std::string unit;
};

struct Metrics {
    std::array<Cell, static_cast<std::size_t>(Metric::Count)> cells;

    Cell& operator[](Metric metric) { return cells.at(static_cast<std::size_t>(metric)); }
    const Cell& operator[](Metric metric) const { return cells.at(static_cast<std::size_t>(metric)); }
};

/// Whether the metric is a count, so that "4.096" shows the locale.
bool isWhole(std::string_view name, std::string_view unit);

/// Throws InputError. The capability is absent if the metrics give none that can be read.
RecordedLaunch launchOf(const Metrics& metrics, const LocaleNumbers& numbers);

inline constexpr std::string_view attributePrefix = "device__attribute_";

/// From the metrics that start with attributePrefix, by the rest of their names. The labels of the values that are
/// there but cannot be read go to `unread`.
Device deviceOf(const std::function<std::string_view(const std::string&)>& attribute, const LocaleNumbers& numbers,
                std::vector<std::string>& unread);

} // namespace warpfit::nsight
