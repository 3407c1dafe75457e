#pragma once

#include "warpfit/device/device.hpp"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpfit {

/// A name that some API gives to one property, or to a vector of them.
struct ApiField {
    std::string name;
    std::vector<const Property*> components;
};

/// "CUdevice_attribute", "cudaDeviceAttr", "cudaDeviceProp", "CUdevprop", "solvcon", "stokhos", "cudasharp".
std::span<const std::string> apis();

/// The fields of one of apis(), in any letter case. Throws InputError for another name.
std::span<const ApiField> apiFields(std::string_view api);

/// Looks up a key, an attribute id or any API's name, in any letter case.
/// Throws InputError with the nearest names.
ApiField findField(std::string_view name);

/// A property's distinct names, as they are written in code.
std::vector<std::string> apiNamesOf(const Property& property);

/// "1024 1024 64"; absent if the device lacks a component.
std::optional<std::string> rawText(const Device& device, const ApiField& field);

} // namespace warpfit
