#pragma once

#include <string_view>

// The files under resources/catalog, which the build compiles in.
namespace warpfit::catalog_data {

std::string_view gpusCsv();
std::string_view recordingsCsv();

} // namespace warpfit::catalog_data
