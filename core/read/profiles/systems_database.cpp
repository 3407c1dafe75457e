#include "warpfit/profile/shape_hash.hpp"
#include "warpfit/read/profiles/printed_figures.hpp"
#include "warpfit/read/profiles/refusal.hpp"
#include "warpfit/read/profiles/systems_gpus.hpp"
#include "warpfit/read/profiles/systems_host.hpp"
#include "warpfit/read/readers.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

using Rows = SqliteReader::Rows;

constexpr std::string_view kernelTable = "CUPTI_ACTIVITY_KIND_KERNEL";

// In the order of kernelColumns(). Copies and graphs have the first five.
enum Column : std::uint8_t {
    Start,
    End,
    DeviceId,
    GlobalPid,
    CorrelationId,
    DemangledName,
    MangledName,
    Registers,
    StaticShared,
    DynamicShared,
    LocalMemory,
    CacheConfiguration,
    CarveoutPercent,
    SharedPerSm,
    GridX,
    BlockX = GridX + 3,
    ClusterX = BlockX + 3,
};

std::vector<std::string_view> kernelColumns() {
    return {"start",
            "end",
            "deviceId",
            "globalPid",
            "correlationId",
            "demangledName",
            "mangledName",
            "registersPerThread",
            "staticSharedMemory",
            "dynamicSharedMemory",
            "localMemoryPerThread",
            "cacheConfig",
            "sharedMemoryRequestedPercentage",
            "sharedMemoryExecuted",
            "gridX",
            "gridY",
            "gridZ",
            "blockX",
            "blockY",
            "blockZ",
            "clusterX",
            "clusterY",
            "clusterZ"};
}

std::optional<Extent> extentIn(const Rows& row, int firstColumn) {
    const auto x = row.integer(firstColumn);
    if (!x) {
        return std::nullopt;
    }
    return Extent(*x, row.integer(firstColumn + 1).value_or(1), row.integer(firstColumn + 2).value_or(1));
}

std::optional<std::int64_t> durationNsIn(const Rows& row) {
    const auto startNs = row.integer(Start);
    const auto endNs = row.integer(End);
    std::int64_t durationNs = 0;
    if (!startNs || !endNs || __builtin_sub_overflow(*endNs, *startNs, &durationNs) || durationNs < 0) {
        return std::nullopt;
    }
    return durationNs;
}

GpuEvent originIn(const Rows& row) {
    return {.correlation = static_cast<std::uint32_t>(row.integer(CorrelationId).value_or(0)),
            .process = systemsProcessOf(row.integer(GlobalPid))};
}

LaunchShape shapeIn(const Rows& row) {
    LaunchShape shape{.threads = extentIn(row, BlockX),
                      .grid = extentIn(row, GridX),
                      .dynamicSharedBytes = clampedCount(row.integer(DynamicShared))};
    // Registers alone would give an occupancy that may be too high.
    if (const auto staticBytes = clampedCount(row.integer(StaticShared)); staticBytes && shape.dynamicSharedBytes) {
        shape.registers = clampedCount(row.integer(Registers));
        shape.staticSharedBytes = *staticBytes;
    }
    if (row.integer(ClusterX) > 0) {
        shape.cluster = extentIn(row, ClusterX);
    }
    // nsys counts the configurations from 1.
    shape.carveoutPercent = carveoutOfCacheConfiguration(clampedCount(row.integer(CacheConfiguration)).value_or(0) - 1);
    if (const auto percent = clampedCount(row.integer(CarveoutPercent)); percent >= 0 && percent <= 100) {
        shape.carveoutPercent = percent;
    }
    // It reads 0 for many kernels that have a stack, so 0 says nothing.
    if (const auto localBytes = clampedCount(row.integer(LocalMemory)); localBytes > 0) {
        shape.stackBytes = localBytes;
    }
    return shape;
}

/// Looks up only the strings that kernels use: the table holds every path and range name too.
class KernelNames {
public:
    explicit KernelNames(const SqliteReader& database) : m_strings(database.select("StringIds", {"value"}, "id")) {}

    /// Empty if the database lacks it.
    const std::string& of(const Rows& kernel) {
        const auto demangledId = kernel.integer(DemangledName);
        const auto mangledId = kernel.integer(MangledName);
        const auto [entry, isNew] = m_names.try_emplace({demangledId.value_or(-1), mangledId.value_or(-1)});
        std::string& name = entry->second;
        if (isNew) {
            // nsys spells template arguments in a way of its own. The symbol gives the name that a build has.
            const std::string symbol = stringWith(mangledId);
            name = demangled(symbol) != symbol ? symbol : stringWith(demangledId);
            if (name.empty()) {
                name = symbol;
            }
            m_bytes += name.size();
            input_limits::check(m_names.size(), input_limits::shapes, "different kernels");
            input_limits::check(m_bytes, input_limits::profileNameBytes, "bytes of names");
        }
        return name;
    }

private:
    std::string stringWith(std::optional<std::int64_t> id) {
        if (!id) {
            return {};
        }
        m_strings.findKey(*id);
        return m_strings.next() ? printable(m_strings.text(0), "") : "";
    }

    Rows m_strings;
    std::map<std::pair<std::int64_t, std::int64_t>, std::string> m_names;
    std::size_t m_bytes = 0;
};

class DatabaseReader {
public:
    explicit DatabaseReader(const SqliteReader& database) : m_database(database) {}

    void read(const InputFile& input, Sink& sink) {
        // A cut or damaged file can have lost any of these, and still hold the others.
        std::string problem;
        for (const auto part :
             {&DatabaseReader::readGpus, &DatabaseReader::readGraphs, &DatabaseReader::readKernels,
              &DatabaseReader::readTransfers, &DatabaseReader::readHost, &DatabaseReader::checkLength}) {
            try {
                (this->*part)();
            } catch (const InputError& error) {
                if (problem.empty()) {
                    problem = error.what();
                }
            }
        }
        if (!problem.empty() && m_recorder.calls() == 0) {
            throw InputError(problem);
        }
        if (!problem.empty()) {
            sink.fail(input.name, problem);
        }
        if (m_recorder.calls() == 0 && m_recorder.problem().empty()) {
            m_recorder.note("The database holds no kernel: none ran while nsys was recording, or CUDA was not traced. "
                            "Record with: nsys profile --trace cuda --export sqlite -o run COMMAND");
        }
        sink.addProfile(input, std::move(m_recorder), "Nsight Systems database");
    }

private:
    void readGpus() { m_gpus.read(m_database, m_recorder); }

    void readGraphs() {
        RecordedLaunch launch{.name = std::string(wholeGraphs)};
        for (Rows rows = m_database.select("CUPTI_ACTIVITY_KIND_GRAPH_TRACE",
                                           {"start", "end", "deviceId", "globalPid", "correlationId"});
             rows.next();) {
            m_recorder.note("CUDA graphs were traced whole, so they are one row, without their kernels. "
                            "Record with: warpfit-cli record -- COMMAND, or nsys profile --cuda-graph-trace=node "
                            "--export sqlite -o run COMMAND");
            launch.startNs = rows.integer(Start);
            launch.durationNs = durationNsIn(rows);
            m_recorder.add(gpuOf(rows), launch, originIn(rows));
        }
    }

    void readKernels() {
        KernelNames names(m_database);
        RecordedLaunch launch;
        for (Rows rows = m_database.select(kernelTable, kernelColumns()); rows.next();) {
            launch.name = names.of(rows);
            launch.durationNs = durationNsIn(rows);
            if (launch.name.empty() || !launch.durationNs) {
                m_recorder.leaveOut(launch.name.empty() ? "the database lacks a kernel's name"
                                                        : "a kernel has no start, no end, or ends before it starts");
                continue;
            }
            launch.shape = shapeIn(rows);
            if (!launch.shape.carveoutPercent) {
                launch.shape.carveoutPercent = executedCarveout(rows, launch.shape);
            }
            launch.startNs = rows.integer(Start);
            m_recorder.add(gpuOf(rows), launch, originIn(rows));
        }
    }

    std::optional<int> executedCarveout(const Rows& row, LaunchShape shape) {
        const int smBytes = clampedCount(row.integer(SharedPerSm)).value_or(0);
        shape.grid.reset();
        const auto [known, isNew] = m_carveouts.try_emplace({static_cast<std::size_t>(smBytes), gpuOf(row), shape});
        input_limits::check(m_carveouts.size(), input_limits::shapes, "different launch shapes");
        const auto device = isNew ? m_recorder.deviceOf(gpuOf(row)) : std::nullopt;
        if (const auto capability = device ? device->capability() : std::nullopt) {
            known->second = carveoutBehind(smBytes, shape, *capability);
        }
        return known->second;
    }

    void readTransfers() {
        enum : std::uint8_t { Bytes = CorrelationId + 1, Direction, SourceMemory, TargetMemory };
        constexpr std::int64_t pageable = 0;
        for (const auto& [table, type] : {std::pair("CUPTI_ACTIVITY_KIND_MEMCPY", GpuEvent::Type::Copy),
                                          {"CUPTI_ACTIVITY_KIND_MEMSET", GpuEvent::Type::Fill}}) {
            for (Rows rows = m_database.select(table, {"start", "end", "deviceId", "globalPid", "correlationId",
                                                       "bytes", "copyKind", "srcKind", "dstKind"});
                 rows.next();) {
                GpuEvent transfer = originIn(rows);
                transfer.type = type;
                transfer.size = rows.integer(Bytes).value_or(0);
                transfer.copy =
                    copyKindOf(rows.integer(Direction).value_or(0),
                               rows.integer(SourceMemory) == pageable || rows.integer(TargetMemory) == pageable);
                m_recorder.addTransfer(gpuOf(rows), transfer, rows.integer(Start), durationNsIn(rows).value_or(0));
            }
        }
    }

    void readHost() { readSystemsHost(m_database, m_recorder); }

    void checkLength() { m_database.checkLength(); }

    [[nodiscard]] std::int64_t gpuOf(const Rows& row) const {
        return m_gpus.numberOf(row.integer(GlobalPid).value_or(0), row.integer(DeviceId).value_or(0));
    }

    const SqliteReader& m_database;
    ProfileRecorder m_recorder;
    SystemsGpus m_gpus;
    /// With the SM's shared bytes in the kernel's place.
    std::unordered_map<ShapeKey, std::optional<int>, ShapeHash> m_carveouts;
};

/// An export has only the tables that it needs.
bool isOfSystems(const SqliteReader& database) {
    return std::ranges::any_of(std::initializer_list<std::string_view>{kernelTable, "META_DATA_EXPORT",
                                                                       "EXPORT_META_DATA", "TARGET_INFO_GPU",
                                                                       "TARGET_INFO_SESSION_START_TIME"},
                               [&database](std::string_view table) { return database.hasTable(table); });
}

/// Part of a database is in such a file while it is being written, and after its writer was killed.
void refuseUnmergedLogs(const InputFile& input, Sink& sink) {
    for (const char* suffix : {"-wal", "-journal"}) {
        std::error_code missing;
        const std::filesystem::path log = canonical(input.path, missing).string() + suffix;
        if (!input.path.empty() && file_size(log, missing) > 0 && !missing) {
            sink.fail(input.name,
                      fmt::format(
                          "it is not whole without {}. Once nothing writes to it, join the two with: sqlite3 {} VACUUM",
                          displayName(log.filename()), shellWord(input.path.string())));
        }
    }
}

} // namespace

bool isSqlite(std::string_view head) {
    return head.starts_with(std::string_view("SQLite format 3\0", 16));
}

void readSystemsDatabase(const InputFile& input, Sink& sink) {
    std::optional<SqliteReader> database;
    try {
        database.emplace(input);
    } catch (const InputError& error) {
        // Nothing says yet that it is a profile.
        refuse(input, sink, error.what());
        return;
    }
    if (database->hasTable("StringTable") && database->hasTable("CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL")) {
        refuse(input, sink, std::string(nvprofRefusal));
    } else if (isOfSystems(*database)) {
        refuseUnmergedLogs(input, sink);
        DatabaseReader(*database).read(input, sink);
    } else {
        if (input.isChosen) {
            refuseUnmergedLogs(input, sink);
        }
        sink.passOver(input.name, "it is a SQLite database, but no export of Nsight Systems");
    }
}

} // namespace warpfit
