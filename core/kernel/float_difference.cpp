#include "warpfit/kernel/float_difference.hpp"

#include "warpfit/support/bytes.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace warpfit {
namespace {

struct FloatRow {
    FloatType type;
    std::size_t bytes;
    std::string_view noun;
    std::string_view spellings;
};

constexpr auto floatRows = std::to_array<FloatRow>({
    {FloatType::Half, 2, "half", "__half __half2 c10::Half cutlass::half_t"},
    {FloatType::BFloat16, 2, "bfloat16", "__nv_bfloat16 __nv_bfloat162 c10::BFloat16 cutlass::bfloat16_t"},
    {FloatType::Float, 4, "float", "float float2 float3 float4"},
    {FloatType::Double, 8, "double", "double double2 double3 double4"},
});

double halfValue(std::uint64_t bits) {
    const int exponent = static_cast<int>((bits >> 10U) & 31U);
    const auto fraction = static_cast<double>(bits & 1023U);
    if (exponent == 31) {
        return NAN;
    }
    const double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    return (bits >> 15U) != 0 ? -size : size;
}

double floatValue(FloatType type, std::uint64_t bits) {
    switch (type) {
    case FloatType::Half: return halfValue(bits);
    case FloatType::BFloat16: return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16U));
    case FloatType::Float: return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    case FloatType::Double: break;
    }
    return std::bit_cast<double>(bits);
}

} // namespace

std::optional<FloatType> floatTypeOfParameter(std::string_view name, int parameter) {
    // From the end, since the template's arguments may hold brackets too.
    std::vector<std::string_view> types;
    int depth = 0;
    for (std::size_t at = name.size(), end = at - 1; name.ends_with(')') && at-- > 0;) {
        depth += (contains(")>", name.substr(at, 1)) ? 1 : 0) - (contains("(<", name.substr(at, 1)) ? 1 : 0);
        if (depth == 0 || (depth == 1 && name[at] == ',')) {
            types.insert(types.begin(), name.substr(at + 1, end - at - 1));
            end = at;
        }
        if (depth == 0) {
            break;
        }
    }
    if (parameter < 0 || parameter >= std::ssize(types) || std::ranges::count(types[parameter], '*') != 1) {
        return std::nullopt;
    }
    const auto words = split(types[parameter], " *");
    const auto* row = std::ranges::find_if(floatRows, [&words](const FloatRow& each) {
        return !words.empty() && std::ranges::count(split(each.spellings), words.front()) > 0;
    });
    return row != floatRows.end() ? std::optional(row->type) : std::nullopt;
}

std::string describeFloatDifference(FloatType type, std::string_view expected, std::string_view found) {
    const FloatRow& row = floatRows.at(static_cast<std::size_t>(type));
    std::int64_t count = 0;
    bool isFinite = true;
    double largest = 0;
    double widest = 0;
    for (std::size_t at = 0; at + row.bytes <= std::min(expected.size(), found.size()); at += row.bytes) {
        std::uint64_t wantedBits = 0;
        std::uint64_t foundBits = 0;
        std::memcpy(&wantedBits, &expected[at], row.bytes);
        std::memcpy(&foundBits, &found[at], row.bytes);
        const double wanted = floatValue(type, wantedBits);
        largest = std::isfinite(wanted) ? std::max(largest, std::abs(wanted)) : largest;
        if (wantedBits != foundBits) {
            const double gap = std::abs(floatValue(type, foundBits) - wanted);
            isFinite = isFinite && std::isfinite(gap);
            widest = std::max(widest, gap);
            ++count;
        }
    }
    const std::string subject =
        fmt::format("{} {}", formatCount(count, fmt::format("{} value", row.noun)), count == 1 ? "differs" : "differ");
    if (!isFinite || widest >= largest) {
        return subject + (isFinite ? ", by more than the largest" : ", and some are not finite");
    }
    return fmt::format("{}, by at most {:.2g} of the largest", subject, widest / largest);
}

} // namespace warpfit
