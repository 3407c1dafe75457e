#pragma once

#include "warpfit/profile/profile_recorder.hpp"
#include "warpfit/read/profiles/sqlite_reader.hpp"

namespace warpfit {

/// The GPUs of an Nsight Systems database.
class SystemsGpus {
public:
    /// Describes them to the recorder. Throws InputError, and keeps what it had read.
    void read(const SqliteReader& database, ProfileRecorder& recorder);

    /// The recorder's number for a row's GPU. `deviceId` is the CUDA ordinal within the row's process, which
    /// CUDA_VISIBLE_DEVICES changes.
    [[nodiscard]] std::int64_t numberOf(std::int64_t globalPid, std::int64_t deviceId) const;

private:
    std::map<std::pair<std::int64_t, std::int64_t>, std::int64_t> m_idsByProcessAndOrdinal;
    std::map<std::int64_t, std::int64_t> m_idsByOrdinal;
    std::set<std::int64_t> m_ids;
};

} // namespace warpfit
