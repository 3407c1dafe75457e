#pragma once

#include "warpfit/device/board.hpp"

#include <map>
#include <optional>

// What nvidia-smi can say of a GPU, by the names that each of its forms has for it.
namespace warpfit::smi {

/// By property key.
using Facts = std::map<std::string_view, Value>;

struct ListedGpu {
    Facts facts;
    Board readings;                       ///< And which of them it does not report.
    std::map<std::int64_t, Facts> slices; ///< By MIG device number. A slice's name is only its profile.
};

/// The key for a label of -q or a tag of -q -x, in lower case, under the latest heading. Empty if it has none.
std::string_view keyOfLabel(std::string_view heading, std::string_view label);

/// The key for a column of --query-gpu, in lower case and without its unit. Empty if it has none.
std::string_view keyOfColumn(std::string_view column);

/// Adds what `text` says of `key`, unless that is known already. False if it is neither such a value nor one of
/// nvidia-smi's words for having none.
bool putFact(Facts& facts, std::string_view key, std::string_view text);

/// The same for a whole GPU, whose readings it keeps too.
bool putFact(ListedGpu& gpu, std::string_view key, std::string_view text);

/// Whether no device has a property with that key.
bool isOnlyReading(std::string_view key);

/// True if `lower` is what nvidia-smi prints in place of a value of a GPU that is lost or needs a reset.
bool noteFailure(Board& board, std::string_view lower);

Board boardOf(const ListedGpu& gpu);

std::optional<std::string> textIn(const Facts& facts, std::string_view key);

bool isPciAddress(std::string_view text);

/// Whether it starts with NVIDIA or one of its brands.
bool hasGpuBrand(std::string_view name);

} // namespace warpfit::smi
