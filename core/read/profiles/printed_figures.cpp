#include "warpfit/read/profiles/printed_figures.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <cmath>

namespace warpfit {
namespace {

using Scales = std::map<std::string_view, double>;

std::optional<double> scaleIn(const Scales& scales, std::string_view unit) {
    const auto found = scales.find(lowerCase(unit));
    return found != scales.end() ? std::optional(found->second) : std::nullopt;
}

/// Of the sizes that round to `estimate`, the one that is a multiple of the largest power of two.
std::int64_t roundestNear(double estimate, double tolerance) {
    for (int unit = mebibyte; unit > 1; unit /= 2) {
        if (const double near = std::round(estimate / unit) * unit; std::abs(near - estimate) <= tolerance) {
            return std::llround(near);
        }
    }
    return std::llround(estimate);
}

} // namespace

ColumnHeading::ColumnHeading(std::string_view text) {
    const auto opening = std::min(text.find_first_of("[("), text.size());
    name = lowerCase(trimmed(text.substr(0, opening)));
    if (opening < text.size()) {
        text.remove_prefix(opening + 1);
        unit = trimmed(text.substr(0, text.find_first_of("])")));
    }
}

std::optional<double> bytesPer(std::string_view unit) {
    // clang-format off
    static const Scales scales{
        {"b", 1},    {"byte", 1},
        {"kb", 1e3}, {"kbyte", 1e3}, {"kib", kibibyte},
        {"mb", 1e6}, {"mbyte", 1e6}, {"mib", mebibyte},
    };
    // clang-format on
    return scaleIn(scales, unit.substr(0, unit.find('/')));
}

std::optional<double> nanosecondsPer(std::string_view unit) {
    // clang-format off
    static const Scales scales{
        {"ns", 1},   {"nsec", 1},   {"nsecond", 1},
        {"us", 1e3}, {"usec", 1e3}, {"usecond", 1e3}, {"\u00B5s", 1e3}, {"\u03BCs", 1e3},
        {"ms", 1e6}, {"msec", 1e6}, {"msecond", 1e6},
        {"s", 1e9},  {"sec", 1e9},  {"second", 1e9},
    };
    // clang-format on
    return scaleIn(scales, unit);
}

PrintedFigure::PrintedFigure(const LocaleNumbers::Decimal& printed, double scale, int fewestPlaces)
    : value(printed.value * scale), tolerance(scale * std::pow(10.0, -std::max(fewestPlaces, printed.places)) / 2) {}

int PrintedFigure::asSharedBytes(LaunchShape& shape) const {
    if (isRounded()) {
        shape.sharedToleranceBytes += static_cast<int>(std::lround(tolerance));
    }
    return static_cast<int>(
        roundestNear(std::clamp(value, -1.0, double{gibibyte}), isRounded() ? tolerance + 0.01 : 0));
}

std::int64_t PrintedFigure::asNanoseconds() const {
    // Leaves room to add a duration to a start that counts from 1970.
    constexpr double largestNs = 4e18;
    if (std::abs(value) > largestNs) {
        throw InputError("a time is too large");
    }
    return std::llround(value);
}

} // namespace warpfit
