#pragma once

#include "warpfit/support/numbers.hpp"

// What the readers accept. docs/reference/formats.md lists these.
namespace warpfit::input_limits {

inline constexpr std::int64_t textBytes = 2 * gibibyte;
inline constexpr std::int64_t packedTextBytes = 256 * mebibyte; ///< Unpacked; its size shows only by unpacking it.
inline constexpr std::int64_t ptxBytes = 256 * mebibyte;
inline constexpr std::int64_t streamBytes = gibibyte; ///< Standard input and pipes.
inline constexpr std::int64_t lines = 50'000'000;
inline constexpr std::int64_t lineBytes = 4 * mebibyte; ///< Longer lines come in parts, and are too long for CSV.
inline constexpr std::size_t pasteOpeningBytes = 8 * mebibyte; ///< Where nvidia-smi and errors are looked for.
inline constexpr std::int64_t columns = 65'536;

inline constexpr std::int64_t batchBytes = 64 * mebibyte;
inline constexpr std::int64_t batchLines = 2'000'000;
inline constexpr std::int64_t batchColumns = 1024;
inline constexpr std::int64_t batchCells = 20'000'000;

inline constexpr std::int64_t jsonBytes = 16 * mebibyte;
inline constexpr std::int64_t verificationBytes = 128 * mebibyte;
inline constexpr std::int64_t recordingBytes = 128 * mebibyte;
inline constexpr std::int64_t jsonValues = 2'000'000;
inline constexpr std::int64_t jsonMembers = 2000;
inline constexpr int jsonNesting = 32;

inline constexpr std::int64_t cubinBytes = gibibyte; ///< Unpacked.
inline constexpr std::int64_t symbolBytes = 64 * kibibyte;
inline constexpr std::int64_t elfSections = 1'000'000;
inline constexpr std::int64_t fatbinEntries = 1'000'000;

inline constexpr std::int64_t memberBytes = 4 * gibibyte;
inline constexpr std::int64_t archiveBytes = 32 * gibibyte; ///< All of one archive's members, unpacked.
inline constexpr std::int64_t members = 1'000'000;          ///< Of an archive or a folder.
inline constexpr int archiveNesting = 4;

inline constexpr std::int64_t kernels = 2'000'000;
inline constexpr std::int64_t traceBytes = 64 * gibibyte;       ///< Unpacked.
inline constexpr std::int64_t traceOpeningBytes = 2 * mebibyte; ///< Before its events.
inline constexpr std::int64_t traceValueBytes = 16 * mebibyte;
inline constexpr std::int64_t launches = 10'000'000; ///< Of one profile; each takes 16 bytes.
inline constexpr std::int64_t shapes = 200'000;
inline constexpr std::int64_t profileNameBytes = 64 * mebibyte; ///< Of all different kernels and operators.
inline constexpr std::int64_t replayVariants = 10'000;          ///< Of one kernel.
inline constexpr std::int64_t replayNotes = 1000;
inline constexpr std::int64_t verifiedLaunches = 100'000;
inline constexpr std::int64_t devicesPerFile = 1024;
inline constexpr std::int64_t boards = 256;      ///< Of one host's wiring, and so many network cards.
inline constexpr std::int64_t devices = 100'000; ///< Of a folder.

[[noreturn]] void refuse(std::int64_t limit, std::string_view things);

/// Throws InputError if `count` of `things` is over `limit`.
inline void check(std::uint64_t count, std::int64_t limit, std::string_view things) {
    if (count > static_cast<std::uint64_t>(limit)) {
        refuse(limit, things);
    }
}

} // namespace warpfit::input_limits
