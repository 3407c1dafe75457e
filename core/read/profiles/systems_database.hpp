#pragma once

#include "warpfit/read/sink.hpp"

// The SQLite file of `nsys export`.
namespace warpfit {

bool isSqlite(std::string_view head);
void readSystemsDatabase(const InputFile& input, Sink& sink);

} // namespace warpfit
