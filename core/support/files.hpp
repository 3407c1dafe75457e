#pragma once

#include "warpfit/support/stream.hpp"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

namespace warpfit {

/// "standard input" for "-", else the path on one line.
std::string displayName(const std::filesystem::path& path);

/// The bytes of a file, or of standard input for "-". Throws InputError, also past `limitBytes`.
Stream fileStream(const std::filesystem::path& path, std::int64_t limitBytes);

inline std::string readFile(const std::filesystem::path& path, std::int64_t limitBytes) {
    return readAll(fileStream(path, limitBytes));
}

/// False if it failed; errno then says why.
bool writeAll(int descriptor, std::string_view bytes);

/// Replaces the file whole or not at all. Pipes, devices and open descriptors such as /dev/stdout are written to.
/// Throws InputError.
void writeFile(const std::filesystem::path& path, std::string_view bytes);

/// The file that writeFile() would make or replace; absent for a pipe, a device or an open descriptor.
std::optional<std::filesystem::path> fileWrittenAt(const std::filesystem::path& path);

/// Throws InputError if writeFile() would replace anything but an empty file, or one of Warpfit's whose "format" is
/// `format`.
void checkReplacesOnly(std::string_view format, const std::filesystem::path& path);

/// A number that changes when the file, or anything under the folder, is written, added or removed.
/// Throws Cancelled.
std::size_t changeStamp(const std::filesystem::path& path, const std::stop_token& stop = {});

} // namespace warpfit
