#include "warpfit/read/profiles/systems_gpus.hpp"

#include "warpfit/read/profiles/gpu_by_name.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <array>

namespace warpfit {
namespace {

struct Figure {
    std::string_view column;
    std::string_view key;
    std::int64_t multiplier = 1;
    std::int64_t divisor = 1;
};

// clang-format off
constexpr auto figures = std::to_array<Figure>({
    // column                 key                             multiplier      divisor
    {"smCount",               "multiprocessors"},
    {"clockRate",             "clock_khz",                    1,              1000},
    {"totalMemory",           "global_memory_bytes"},
    {"l2CacheSize",           "l2_cache_bytes"},
    {"constantMemory",        "constant_memory_bytes"},
    {"memoryBandwidth",       "peak_bandwidth_bytes_per_second"},
    {"asyncEngines",          "async_engines"},
    {"maxRegistersPerBlock",  "max_registers_per_block"},
    {"maxRegistersPerSm",     "registers_per_sm"},
    {"maxShmemPerBlock",      "shared_per_block_bytes"},
    {"maxShmemPerBlockOptin", "shared_per_block_optin_bytes"},
    {"maxShmemPerSm",         "shared_per_sm_bytes"},
    {"maxWarpsPerSm",         "max_threads_per_sm",           threadsPerWarp},
    {"maxBlocksPerSm",        "max_blocks_per_sm"},
    {"maxThreadsPerBlock",    "max_threads_per_block"},
});
// clang-format on

enum Column : std::uint8_t { Id, Ordinal, Name, Major, Minor, FirstFigure };

Device deviceIn(const SqliteReader::Rows& row, ProfileRecorder& recorder) {
    constexpr std::int64_t largestFigure = std::int64_t{1} << 50;
    constexpr std::int64_t largestVersion = 99;
    constexpr std::size_t longestNameBytes = 256;
    const auto ordinal = asOrdinal(row.integer(Ordinal));
    const std::string name = singleLine(shortened(row.text(Name), longestNameBytes));
    const std::int64_t major = row.integer(Major).value_or(0);
    const std::int64_t minor = row.integer(Minor).value_or(-1);
    Device device(DeviceSource::File, ordinal);
    if (major > 0 && major <= largestVersion && minor >= 0 && minor <= largestVersion) {
        device.set("compute_capability_major", major);
        device.set("compute_capability_minor", minor);
    } else if (!name.empty()) {
        device = gpuByName(name, ordinal, recorder);
    }
    if (!name.empty()) {
        device.set("name", name);
    }
    int column = FirstFigure;
    for (const Figure& figure : figures) {
        // What nsys could not find out is 0.
        if (const std::int64_t value = row.integer(column++).value_or(0); value > 0 && value < largestFigure) {
            device.set(figure.key, value * figure.multiplier / figure.divisor);
        }
    }
    device.complete();
    return device;
}

} // namespace

void SystemsGpus::read(const SqliteReader& database, ProfileRecorder& recorder) {
    for (auto rows = database.select("TARGET_INFO_CUDA_DEVICE", {"pid", "cudaId", "gpuId"}); rows.next();) {
        if (const auto id = rows.integer(2)) {
            m_idsByProcessAndOrdinal.emplace(std::pair(rows.integer(0).value_or(-1), rows.integer(1).value_or(-1)),
                                             *id);
            input_limits::check(m_idsByProcessAndOrdinal.size(), input_limits::members, "processes");
        }
    }
    std::vector<std::string_view> columns{"id", "cuDevice", "name", "computeMajor", "computeMinor"};
    for (const Figure& figure : figures) {
        columns.push_back(figure.column);
    }
    for (auto rows = database.select("TARGET_INFO_GPU", columns); rows.next();) {
        const auto id = rows.integer(Id);
        if (!id || !m_ids.insert(*id).second) {
            continue;
        }
        input_limits::check(m_ids.size(), input_limits::devicesPerFile, "devices");
        if (const auto ordinal = rows.integer(Ordinal)) {
            m_idsByOrdinal.emplace(*ordinal, *id);
        }
        recorder.describeGpu(*id, deviceIn(rows, recorder));
    }
}

std::int64_t SystemsGpus::numberOf(std::int64_t globalPid, std::int64_t deviceId) const {
    const std::int64_t process = (globalPid >> 24) & 0xFFFFFF;
    if (const auto found = m_idsByProcessAndOrdinal.find({process, deviceId});
        found != m_idsByProcessAndOrdinal.end()) {
        return found->second;
    }
    if (const auto found = m_idsByOrdinal.find(deviceId); found != m_idsByOrdinal.end()) {
        return found->second;
    }
    if (m_ids.size() == 1 && m_idsByOrdinal.empty()) {
        return *m_ids.begin();
    }
    // Clear of the ids, so that an unknown GPU is not taken for a described one.
    constexpr std::int64_t firstUnknown = std::int64_t{1} << 32;
    return firstUnknown + (deviceId & (firstUnknown - 1));
}

} // namespace warpfit
