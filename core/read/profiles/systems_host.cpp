#include "warpfit/read/profiles/systems_host.hpp"

#include "warpfit/support/text.hpp"

namespace warpfit {
namespace {

constexpr int threadBits = 24;

class SystemsHostReader {
public:
    SystemsHostReader(const SqliteReader& database, ProfileRecorder& recorder)
        : m_database(database), m_recorder(recorder), m_strings(database.select("StringIds", {"value"}, "id")) {}

    void readCalls() {
        for (auto rows = select("CUPTI_ACTIVITY_KIND_RUNTIME", "nameId"); rows.next();) {
            // As "cudaLaunchKernel_v7000".
            const std::string_view name = nameIn(rows);
            if (const auto type = typeOfCall(name)) {
                add(rows, *type, name.substr(0, name.find("_v")));
            }
        }
    }

    void readRanges() {
        for (auto rows = select("NVTX_EVENTS", "textId"); rows.next();) {
            const std::string_view name = nameIn(rows);
            // PyTorch's emit_nvtx() writes "aten::mm, seq = 3, op_id = 7".
            const auto numbers = std::min(name.find(", seq = "), name.find(", op_id = "));
            const std::string_view bare = name.substr(0, numbers);
            add(rows,
                numbers != std::string_view::npos && !contains(bare, "#") ? HostSpan::Type::Operator
                                                                          : HostSpan::Type::Annotation,
                bare);
        }
    }

    void readOverheads() {
        for (auto rows = select("PROFILER_OVERHEAD", "nameId"); rows.next();) {
            if (contains(nameIn(rows), "flush")) {
                add(rows, HostSpan::Type::Overhead, {});
            }
        }
    }

private:
    enum HostColumn : std::uint8_t { From, To, Thread, Correlation, NameId, Text };

    [[nodiscard]] SqliteReader::Rows select(std::string_view table, std::string_view nameColumn) const {
        return m_database.select(table, {"start", "end", "globalTid", "correlationId", nameColumn, "text"});
    }

    std::string_view nameIn(const SqliteReader::Rows& row) {
        constexpr std::size_t mostKnownNames = 10'000;
        constexpr std::size_t longestNameBytes = 1024;
        const auto id = row.integer(NameId);
        if (!id) {
            return row.text(Text);
        }
        if (m_names.size() == mostKnownNames) {
            m_names.clear();
        }
        const auto [known, isNew] = m_names.try_emplace(*id);
        if (isNew) {
            m_strings.findKey(*id);
            known->second = m_strings.next() ? m_strings.text(0).substr(0, longestNameBytes) : "";
        }
        return known->second;
    }

    void add(const SqliteReader::Rows& row, HostSpan::Type type, std::string_view name) {
        const auto startNs = row.integer(From);
        const auto endNs = row.integer(To);
        if (std::int64_t durationNs = 0; startNs && endNs && !__builtin_sub_overflow(*endNs, *startNs, &durationNs)) {
            m_recorder.addSpan(
                {.startNs = *startNs,
                 .type = type,
                 .process = systemsProcessOf(row.integer(Thread)),
                 .thread = static_cast<std::uint32_t>(row.integer(Thread).value_or(0) % (1 << threadBits)),
                 .correlation = static_cast<std::uint32_t>(row.integer(Correlation).value_or(0))},
                durationNs, name);
        }
    }

    const SqliteReader& m_database;
    ProfileRecorder& m_recorder;
    SqliteReader::Rows m_strings;
    std::unordered_map<std::int64_t, std::string> m_names;
};

} // namespace

std::uint32_t systemsProcessOf(std::optional<std::int64_t> globalId) {
    return static_cast<std::uint32_t>(globalId.value_or(0) >> threadBits);
}

void readSystemsHost(const SqliteReader& database, ProfileRecorder& recorder) {
    SystemsHostReader reader(database, recorder);
    reader.readCalls();
    reader.readRanges();
    reader.readOverheads();
}

} // namespace warpfit
