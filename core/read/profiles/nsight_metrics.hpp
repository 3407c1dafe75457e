#pragma once

#include "warpfit/device/device.hpp"
#include "warpfit/profile/recorded_launch.hpp"
#include "warpfit/read/profiles/printed_figures.hpp"

#include <array>
#include <functional>

// What Nsight Compute says of a launch, in whichever form it printed it.
namespace warpfit::nsight {

enum class Metric : std::uint8_t {
    KernelName,
    HostName,
    DeviceOrdinal,
    DeviceName,
    Multiprocessors,
    Capability,
    CapabilityMajor,
    CapabilityMinor,
    BlockSize,
    GridSize,
    Registers,
    StaticShared,
    DynamicShared,
    SharedPerSm,
    Barriers,
    BarrierLimit,
    ClusterSize,
    ClusterX,
    ClusterY,
    ClusterZ,
    Theoretical,
    Achieved,
    Duration,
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

/// Without its time. Throws InputError. The capability is absent if the metrics give none that can be read, and the
/// registers unless they give shared memory too.
RecordedLaunch launchOf(const Metrics& metrics, const LocaleNumbers& numbers);

/// In nanoseconds; absent if it was not collected. Throws InputError.
std::optional<PrintedFigure> durationOf(const Metrics& metrics, const LocaleNumbers& numbers);

inline constexpr std::string_view attributePrefix = "device__attribute_";

/// Gives a metric that starts with attributePrefix, by the rest of its name; empty if it is not there.
using Attributes = std::function<std::string_view(const std::string&)>;

/// The labels of the values that are there but cannot be read go to `unread`.
Device deviceOf(const Attributes& attribute, const LocaleNumbers& numbers, std::vector<std::string>& unread);

} // namespace warpfit::nsight
