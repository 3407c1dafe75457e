#include "warpfit/read/profiles/sqlite_reader.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>

namespace warpfit {
namespace {

constexpr int stepsBetweenReports = 10'000;
// The pages of a damaged file can form a loop. A sound one takes about one step for three bytes.
constexpr std::uint64_t mostStepsPerByte = 200;

/// As the file's header gives it: https://sqlite.org/fileformat2.html
std::uint64_t declaredBytes(const Bytes& bytes) {
    constexpr std::size_t headerBytes = 100;
    std::string header = bytes.peek(0, headerBytes);
    if (header.size() < headerBytes) {
        return headerBytes;
    }
    std::ranges::reverse(header);
    const auto bigEndianAt = [&header](std::size_t offset, std::size_t width) {
        return integerAt(header, headerBytes - offset - width, width);
    };
    const std::uint64_t pageBytes = bigEndianAt(16, 2) == 1 ? 65536 : bigEndianAt(16, 2);
    const bool isCountCurrent = bigEndianAt(24, 4) == bigEndianAt(92, 4);
    return isCountCurrent ? pageBytes * bigEndianAt(28, 4) : 0;
}

/// What SQLite's callbacks share. No exception may pass through its frames, so one waits here.
struct Source {
    const InputFile& input;
    std::uint64_t declaredBytes = 0;
    std::uint64_t bytesRead = 0;
    std::uint64_t steps = 0;
    std::exception_ptr exception;
};

struct SourceFile {
    sqlite3_file base;
    Source* source;
};

Source& sourceOf(sqlite3_file* file) {
    return *reinterpret_cast<SourceFile*>(file)->source;
}

int readSource(sqlite3_file* file, void* buffer, int size, sqlite3_int64 offset) {
    Source& source = sourceOf(file);
    try {
        const std::string part =
            source.input.bytes.peek(std::min<std::uint64_t>(offset, source.input.bytes.size()), size);
        source.bytesRead += part.size();
        std::ranges::copy(part, static_cast<char*>(buffer));
        return std::ssize(part) == size ? SQLITE_OK : SQLITE_IOERR_READ;
    } catch (...) {
        source.exception = std::current_exception();
        return SQLITE_IOERR_READ;
    }
}

int reportProgress(void* context) {
    Source& source = *static_cast<Source*>(context);
    const std::uint64_t size = source.input.bytes.size();
    try {
        source.input.onProgress(std::min(1.0, static_cast<double>(source.bytesRead) / static_cast<double>(size)));
    } catch (...) {
        source.exception = std::current_exception();
        return 1;
    }
    source.steps += stepsBetweenReports;
    return source.steps > mostStepsPerByte * size ? 1 : 0;
}

const sqlite3_io_methods sourceMethods{
    .iVersion = 1,
    .xClose = [](sqlite3_file*) { return SQLITE_OK; },
    .xRead = readSource,
    .xWrite = [](sqlite3_file*, const void*, int, sqlite3_int64) { return SQLITE_READONLY; },
    .xTruncate = [](sqlite3_file*, sqlite3_int64) { return SQLITE_READONLY; },
    .xSync = [](sqlite3_file*, int) { return SQLITE_OK; },
    // SQLite refuses all of a file that is shorter than it says. This way only the lost pages fail.
    .xFileSize =
        [](sqlite3_file* file, sqlite3_int64* size) {
            const Source& source = sourceOf(file);
            *size = static_cast<sqlite3_int64>(std::max(source.input.bytes.size(), source.declaredBytes));
            return SQLITE_OK;
        },
    .xLock = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xUnlock = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xCheckReservedLock = [](sqlite3_file*, int* isLocked) { return *isLocked = SQLITE_OK; },
    .xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; },
    .xSectorSize = [](sqlite3_file*) { return 0; },
    .xDeviceCharacteristics = [](sqlite3_file*) { return SQLITE_IOCAP_IMMUTABLE; },
};

/// A file system whose only file is the source.
sqlite3_vfs fileSystemOf(Source& source, const char* name) {
    sqlite3_vfs system = *sqlite3_vfs_find(nullptr);
    system.szOsFile = sizeof(SourceFile);
    system.zName = name;
    system.pAppData = &source;
    system.xOpen = [](sqlite3_vfs* self, const char*, sqlite3_file* file, int flags, int* grantedFlags) {
        const bool isDatabase = (flags & SQLITE_OPEN_MAIN_DB) != 0;
        *reinterpret_cast<SourceFile*>(file) = {{isDatabase ? &sourceMethods : nullptr},
                                                static_cast<Source*>(self->pAppData)};
        if (grantedFlags != nullptr) {
            *grantedFlags = SQLITE_OPEN_READONLY;
        }
        return isDatabase ? SQLITE_OK : SQLITE_CANTOPEN;
    };
    system.xDelete = [](sqlite3_vfs*, const char*, int) { return SQLITE_READONLY; };
    system.xAccess = [](sqlite3_vfs*, const char*, int, int* exists) { return *exists = SQLITE_OK; };
    system.xFullPathname = [](sqlite3_vfs*, const char* path, int size, char* fullPath) {
        sqlite3_snprintf(size, fullPath, "%s", path);
        return SQLITE_OK;
    };
    return system;
}

} // namespace

struct SqliteReader::Connection {
    explicit Connection(const InputFile& input)
        : source{.input = input, .declaredBytes = declaredBytes(input.bytes)},
          name(fmt::format("warpfit-{}", static_cast<void*>(this))), fileSystem(fileSystemOf(source, name.c_str())) {
        sqlite3_vfs_register(&fileSystem, 0);
    }
    ~Connection() {
        sqlite3_close(database);
        sqlite3_vfs_unregister(&fileSystem);
    }
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    void checkLength() const {
        if (source.input.bytes.size() < source.declaredBytes) {
            throw InputError(fmt::format("it is cut short: it has {} of its {}",
                                         formatCount(static_cast<std::int64_t>(source.input.bytes.size())),
                                         formatCount(static_cast<std::int64_t>(source.declaredBytes), "byte")));
        }
    }

    void check(int status) const {
        if (source.exception) {
            std::rethrow_exception(source.exception);
        }
        if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE) {
            checkLength();
            throw InputError(fmt::format("it is a damaged SQLite database: {}",
                                         status == SQLITE_INTERRUPT
                                             ? "its rows have no end"
                                             : singleLine(shortened(sqlite3_errmsg(database), 200))));
        }
    }

    Source source;
    std::string name;
    sqlite3_vfs fileSystem;
    sqlite3* database = nullptr;
};

SqliteReader::Rows::Rows(Connection& connection, const std::string& statement) : m_connection(&connection) {
    sqlite3_stmt* prepared = nullptr;
    const int status = sqlite3_prepare_v2(connection.database, statement.c_str(), -1, &prepared, nullptr);
    m_statement = {prepared, sqlite3_finalize};
    connection.check(status);
}

bool SqliteReader::Rows::next() {
    const int status = sqlite3_step(m_statement.get());
    m_connection->check(status);
    return status == SQLITE_ROW;
}

void SqliteReader::Rows::findKey(std::int64_t key) {
    sqlite3_reset(m_statement.get());
    sqlite3_bind_int64(m_statement.get(), 1, key);
}

std::optional<std::int64_t> SqliteReader::Rows::integer(int column) const {
    if (sqlite3_column_type(m_statement.get(), column) != SQLITE_INTEGER) {
        return std::nullopt;
    }
    return sqlite3_column_int64(m_statement.get(), column);
}

std::string_view SqliteReader::Rows::text(int column) const {
    const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(m_statement.get(), column));
    return text != nullptr ? text : "";
}

SqliteReader::SqliteReader(const InputFile& input) : m_connection(std::make_unique<Connection>(input)) {
    Connection& connection = *m_connection;
    connection.check(sqlite3_open_v2("input", &connection.database, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX,
                                     connection.name.c_str()));
    sqlite3* database = connection.database;
    // https://sqlite.org/security.html
    connection.check(sqlite3_db_config(database, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr));
    for (const int option : {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_VIEW,
                             SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_DQS_DML}) {
        connection.check(sqlite3_db_config(database, option, 0, nullptr));
    }
    connection.check(sqlite3_drop_modules(database, nullptr));
    sqlite3_limit(database, SQLITE_LIMIT_LENGTH, input_limits::traceValueBytes);
    sqlite3_progress_handler(database, stepsBetweenReports, reportProgress, &connection.source);
    Rows(connection, "PRAGMA cell_size_check = ON").next();
    // Views and virtual tables have no pages.
    for (Rows rows(connection, "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"); rows.next();) {
        m_tables.emplace(rows.text(0));
    }
}

SqliteReader::~SqliteReader() = default;

SqliteReader::Rows SqliteReader::select(std::string_view table, const std::vector<std::string_view>& columns,
                                        std::string_view key) const {
    if (!hasTable(table)) {
        return {*m_connection, "SELECT NULL WHERE 0"};
    }
    constexpr int nameColumn = 1;
    constexpr int hiddenColumn = 6; // Not 0 for a generated column.
    std::set<std::string, std::less<>> stored;
    for (Rows rows(*m_connection, fmt::format("PRAGMA table_xinfo({})", table)); rows.next();) {
        if (rows.integer(hiddenColumn) == 0) {
            stored.emplace(rows.text(nameColumn));
        }
    }
    const auto termFor = [&stored](std::string_view column) {
        return stored.contains(column) ? fmt::format("\"{}\"", column) : "NULL";
    };
    std::vector<std::string> terms(columns.size());
    std::ranges::transform(columns, terms.begin(), termFor);
    const std::string condition = key.empty() ? "" : fmt::format(" WHERE {} = ?", termFor(key));
    return {*m_connection, fmt::format("SELECT {} FROM {}{}", joined(terms, ", "), table, condition)};
}

void SqliteReader::checkLength() const {
    m_connection->checkLength();
}

} // namespace warpfit
