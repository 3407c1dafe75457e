#pragma once

#include "warpfit/profile/profile_summary.hpp"

#include <variant>

namespace warpfit {

/// Null where the profile does not say.
using ProfileValue =
    std::variant<std::nullptr_t, bool, std::int64_t, double, std::string, std::vector<std::string>, std::vector<int>>;

/// One thing that is known of a profile's kernel, or of one of its shapes. Tables, JSON and CSV all follow these rows.
struct ProfileField {
    /// JSON has an object for each kernel, with one for each of its launch shapes. CSV has a row for each shape.
    enum class Place : std::uint8_t { TableOnly, KernelJson, KernelJsonAndCsv, CsvOnly, LaunchJsonAndCsv };

    std::string_view key;
    Place place = Place::TableOnly;
    /// For a kernel as a whole, the launch is its longest. A column of numbers is sorted by this.
    ProfileValue (*value)(const KernelSummary&, const LaunchSummary&) = nullptr;

    std::string_view title; ///< Empty if it is no column of the table of kernels.
    std::string_view meaning;
    std::string (*text)(const KernelSummary&) = nullptr;
    bool isNumber = true;
    std::size_t usualLetters = 0;
    bool (*isOfUse)(const ProfileSummary&) = nullptr; ///< A table leaves it out otherwise. Null for always.
};

/// In the order of the table's columns, and of the CSV columns, which is released: a new key goes last.
std::span<const ProfileField> profileFields();

/// Those with a title.
const std::vector<const ProfileField*>& profileColumns();

} // namespace warpfit
