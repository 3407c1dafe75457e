#pragma once

#include "warpfit/support/numbers.hpp"

// What the readers accept. docs/formats.md lists these.
namespace warpfit::input_limits {

inline constexpr std::int64_t jsonBytes = 16 * mebibyte;
inline constexpr std::int64_t textBytes = 256 * mebibyte;
inline constexpr std::int64_t streamBytes = gibibyte; ///< Standard input and pipes.
inline constexpr std::int64_t cubinBytes = gibibyte;  ///< Unpacked.
inline constexpr std::int64_t memberBytes = 4 * gibibyte;
inline constexpr std::int64_t archiveBytes = 32 * gibibyte; ///< All of one archive's members, unpacked.
inline constexpr std::int64_t symbolBytes = 64 * kibibyte;
inline constexpr std::int64_t elfSections = 1'000'000;
inline constexpr std::int64_t fatbinEntries = 1'000'000;
inline constexpr std::int64_t members = 1'000'000; ///< Of an archive or a folder.
inline constexpr std::int64_t kernels = 2'000'000;
inline constexpr std::int64_t devicesPerFile = 1024;
inline constexpr std::int64_t devices = 100'000; ///< Of a folder.
inline constexpr std::int64_t jsonMembers = 2000;
inline constexpr int jsonNesting = 32;
inline constexpr int archiveNesting = 4;

/// Throws InputError if `count` of `things` is over `limit`.
void check(std::uint64_t count, std::int64_t limit, std::string_view things);

} // namespace warpfit::input_limits
