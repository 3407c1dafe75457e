#pragma once

#include "warpfit/device/api_names.hpp"
#include "warpfit/report/table.hpp"

#include <span>
#include <string>
#include <string_view>

namespace warpfit {

/// One row for each device.
std::string deviceListReport(std::span<const Device> devices, Format format);

/// Every property. Text and Markdown leave out the unknown ones.
std::string propertiesReport(const Device& device, Format format);

/// The fields of one of apis(), with raw values.
std::string apiReport(const Device& device, std::string_view api, Format format);

/// One raw value. As text it is alone on its line, and an unknown one is no text at all.
std::string fieldReport(const Device& device, const ApiField& field, Format format);

/// meetsRequirement() of each. JSON leads with the first that falls short, or else with the first.
std::string requirementsReport(std::span<const Device> devices, std::string_view required, Format format);

/// For a value from a newer driver, by its id or its key. Absent if the device has no such value.
std::optional<std::string> unknownValueReport(const Device& device, std::string_view name, Format format);

} // namespace warpfit
