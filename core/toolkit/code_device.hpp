#pragma once

#include "warpfit/device/device.hpp"

#include <filesystem>
#include <span>
#include <stop_token>

namespace warpfit {

/// Where none is named: GPU 0, or without one the GPU of a recording or the one architecture that a file's code is for.
/// For source, its project's flags and `nvccFlags` say. Throws InputError, UnavailableError and Cancelled.
Device deviceToCompileFor(const std::filesystem::path& file, std::span<const std::string> nvccFlags,
                          const std::filesystem::path& compileCommands, const std::stop_token& stop);

} // namespace warpfit
