#pragma once

#include "warpfit/occupancy/launch.hpp"
#include "warpfit/support/csv.hpp"

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace warpfit {

/// A CSV file of launches.
struct Batch {
    CsvTable table;               ///< As written, with every row as wide as the header.
    std::vector<Launch> launches; ///< One for each row.
    std::vector<std::string> warnings;
};

/// Empty cells and missing columns take their values from `defaults`.
/// Throws InputError, which names the line and the column.
Batch readBatch(std::string_view text, const Launch& defaults = {});

/// The same from a file, or from standard input for "-".
Batch openBatch(const std::filesystem::path& path, const Launch& defaults = {});

} // namespace warpfit
