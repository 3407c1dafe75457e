#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warpfit {

enum class FloatType : std::uint8_t { Half, BFloat16, Float, Double };

/// What a parameter points to, by a demangled name such as "scale(float4*, int)". Absent for other types, and for a
/// name without its parameters.
std::optional<FloatType> floatTypeOfParameter(std::string_view name, int parameter);

/// "12 floats differ, by at most 1.2e-07 of the largest". It gives none of the values away.
std::string describeFloatDifference(FloatType type, std::string_view expected, std::string_view found);

} // namespace warpfit
