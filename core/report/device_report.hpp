#pragma once

#include "warpfit/device/api_names.hpp"
#include "warpfit/report/report.hpp"

#include <span>
#include <string_view>

namespace warpfit {

/// One row for each device.
Report deviceListReport(std::vector<Device> listed);

/// Every property. Text and Markdown leave out the unknown ones.
Report propertiesReport(const Device& device);

/// The fields of one of apis(), with raw values.
Report apiReport(const Device& device, std::string_view api);

/// One raw value. As text it is alone on its line, and an unknown one is no text at all.
Report fieldReport(const Device& device, const ApiField& field);

/// meetsRequirement() of each. JSON leads with the first that falls short, or else with the first.
Report requirementsReport(std::span<const Device> devices, std::string_view required);

/// For a value from a newer driver, by its id or its key. Absent if the device has no such value.
std::optional<Report> unknownValueReport(const Device& device, std::string_view name);

} // namespace warpfit
