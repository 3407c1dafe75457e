#pragma once

#include "warpfit/profile/profile_recorder.hpp"
#include "warpfit/read/profiles/sqlite_reader.hpp"

namespace warpfit {

/// From nsys's number for a process or thread, which holds the process above 24 bits for the thread.
std::uint32_t systemsProcessOf(std::optional<std::int64_t> globalId);

/// What the CPU did: CUDA's calls, NVTX ranges and the profiler's own pauses. Throws InputError.
void readSystemsHost(const SqliteReader& database, ProfileRecorder& recorder);

} // namespace warpfit
