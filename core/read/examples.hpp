#pragma once

#include "warpfit/support/files.hpp"

#include <span>

// Files that are part of the program, so that the guide can be followed wherever it was copied to.
namespace warpfit {

struct Example {
    std::string_view name; ///< It stands where a path would: "example:server".
    std::string_view title;
    std::string_view bytes;
};

std::span<const Example> examples();

/// Whether it starts as an example's name does, and no file has that name.
bool namesExample(const std::filesystem::path& path);

/// Throws InputError, with the names that there are.
std::string_view exampleBytes(const std::filesystem::path& name);

/// As fileStream().
Stream fileOrExampleStream(const std::filesystem::path& path, std::int64_t limitBytes);

} // namespace warpfit
