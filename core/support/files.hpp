#pragma once

#include <cstdint>
#include <filesystem>
#include <stop_token>
#include <string>
#include <string_view>

namespace warpfit {

/// "standard input" for "-", else the path on one line.
std::string displayName(const std::filesystem::path& path);

/// The bytes of a file, or of standard input for "-". Throws InputError, also past `limitBytes`.
std::string readFile(const std::filesystem::path& path, std::int64_t limitBytes);

/// Replaces the file whole or not at all. Throws InputError.
void writeFile(const std::filesystem::path& path, std::string_view bytes);

/// A number that changes when the file, or anything under the folder, is written, added or removed.
std::size_t changeStamp(const std::filesystem::path& path, const std::stop_token& stop = {});

} // namespace warpfit
