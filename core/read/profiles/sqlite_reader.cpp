#include "warpfit/read/profiles/sqlite_reader.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

#include <algorithm>

namespace warpfit {
namespace {

constexpr std::size_t sqliteHeaderBytes = 100;
constexpr int stepsBetweenReports = 10'000;
// The pages of a damaged file can form a loop. A sound one takes about one step for three bytes.
constexpr std::uint64_t mostStepsPerByte = 200;
// It has room for 512, with "-journal".
constexpr std::size_t longestSqlitePathBytes = 500;

/// SQLite takes no lock on an immutable file, and neither seeks nor makes a journal beside it.
std::shared_ptr<sqlite3> openImmutable(std::string_view path) {
    std::string uri = "file:";
    for (const char each : path) {
        uri += fmt::format("%{:02x}", static_cast<unsigned char>(each));
    }
    sqlite3* database = nullptr;
    sqlite3_open_v2((uri + "?immutable=1").c_str(), &database,
                    SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
    return {database, sqlite3_close};
}

/// SQLite opens only by name, so bytes that are not all of a named file are copied to one.
std::shared_ptr<sqlite3> openPages(const Bytes& pages, const std::function<void(double)>& onProgress) {
    std::error_code ignored;
    std::string path = std::filesystem::canonical(fmt::format("/dev/fd/{}", pages.descriptor()), ignored);
    if (std::filesystem::file_size(path, ignored) == pages.size() && path.size() <= longestSqlitePathBytes) {
        return openImmutable(path);
    }
    path = std::filesystem::temp_directory_path(ignored) / "warpfit-XXXXXX";
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> copy(fdopen(mkostemp(path.data(), O_CLOEXEC), "w"),
                                                               std::fclose);
    // It loses its name before it is filled, so that Ctrl+C leaves nothing behind. SQLite notes its size on opening.
    bool isCopied = copy && ftruncate(fileno(copy.get()), static_cast<off_t>(pages.size())) == 0;
    auto database = openImmutable(path);
    unlink(path.c_str());
    const Stream pieces = streamOf(pages, [&onProgress](double) { onProgress(0); });
    for (std::string_view piece = pieces(); isCopied && !piece.empty(); piece = pieces()) {
        isCopied = writeAll(fileno(copy.get()), piece);
    }
    if (!isCopied) {
        throw InputError("the temporary folder does not take a copy of the database; set TMPDIR");
    }
    return database;
}

} // namespace

SqliteReader::Rows::Rows(const SqliteReader& reader, const std::string& statement) : m_reader(&reader) {
    sqlite3_stmt* prepared = nullptr;
    const int status = sqlite3_prepare_v2(reader.m_database.get(), statement.c_str(), -1, &prepared, nullptr);
    m_statement = {prepared, sqlite3_finalize};
    reader.check(status);
}

bool SqliteReader::Rows::next() {
    const int status = sqlite3_step(m_statement.get());
    m_reader->check(status);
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

SqliteReader::SqliteReader(const InputFile& input) : m_input(input) {
    readHeader();
    // SQLite would fill up a cut page with zeros, and give rows that never were.
    const Bytes wholePages = input.bytes.slice(0, input.bytes.size() / m_pageBytes * m_pageBytes);
    if (wholePages.size() == 0) {
        checkLength();
    }
    m_database = openPages(wholePages, input.onProgress);
    sqlite3* database = m_database.get();
    check(sqlite3_errcode(database));
    // It refuses all of a cut file unless the schema counts as writable, which its defensive mode rules out.
    check(
        sqlite3_db_config(database, isCut() ? SQLITE_DBCONFIG_WRITABLE_SCHEMA : SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr));
    // https://sqlite.org/security.html
    for (const int option : {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_VIEW,
                             SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_DQS_DML}) {
        check(sqlite3_db_config(database, option, 0, nullptr));
    }
    check(sqlite3_drop_modules(database, nullptr));
    sqlite3_limit(database, SQLITE_LIMIT_LENGTH, input_limits::traceValueBytes);
    const auto onSteps = [](void* self) { return static_cast<SqliteReader*>(self)->reportProgress() ? 0 : 1; };
    sqlite3_progress_handler(database, stepsBetweenReports, onSteps, this);
    // A mapped file that shrinks would crash the program, and a file can ask for a cache of any size.
    for (const char* setting : {"cell_size_check = ON", "mmap_size = 0", "cache_size = -2000"}) {
        Rows(*this, fmt::format("PRAGMA {}", setting)).next();
    }
    // Views and virtual tables have no pages.
    for (Rows rows(*this, "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"); rows.next();) {
        m_tables.emplace(rows.text(0));
    }
}

// https://sqlite.org/fileformat2.html
void SqliteReader::readHeader() {
    std::string header = m_input.bytes.peek(0, sqliteHeaderBytes);
    header.resize(sqliteHeaderBytes);
    std::ranges::reverse(header);
    const auto bigEndianAt = [&header](std::size_t offset, std::size_t width) {
        return integerAt(header, sqliteHeaderBytes - offset - width, width);
    };
    m_pageBytes = bigEndianAt(16, 2) == 1 ? 65536 : std::max<std::uint64_t>(bigEndianAt(16, 2), 512);
    const bool hasPageCount = bigEndianAt(28, 4) > 0 && bigEndianAt(24, 4) == bigEndianAt(92, 4);
    const std::uint64_t pagesBegun = (m_input.bytes.size() + m_pageBytes - 1) / m_pageBytes;
    m_declaredBytes = m_pageBytes * (hasPageCount ? bigEndianAt(28, 4) : pagesBegun);
}

bool SqliteReader::reportProgress() noexcept {
    int pagesRead = 0;
    int unused = 0;
    sqlite3_db_status(m_database.get(), SQLITE_DBSTATUS_CACHE_MISS, &pagesRead, &unused, 0);
    const std::uint64_t size = m_input.bytes.size();
    try {
        m_input.onProgress(std::min(1.0, pagesRead * static_cast<double>(m_pageBytes) / static_cast<double>(size)));
    } catch (...) {
        m_exception = std::current_exception();
    }
    m_steps += stepsBetweenReports;
    return !m_exception && m_steps <= mostStepsPerByte * size;
}

SqliteReader::Rows SqliteReader::select(std::string_view table, const std::vector<std::string_view>& columns,
                                        std::string_view key) const {
    if (!hasTable(table)) {
        return {*this, "SELECT NULL WHERE 0"};
    }
    constexpr int nameColumn = 1;
    constexpr int hiddenColumn = 6; // Not 0 for a generated column.
    std::set<std::string, std::less<>> stored;
    for (Rows rows(*this, fmt::format("PRAGMA table_xinfo({})", table)); rows.next();) {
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
    return {*this, fmt::format("SELECT {} FROM {}{}", joined(terms, ", "), table, condition)};
}

void SqliteReader::checkLength() const {
    if (isCut()) {
        throw InputError(fmt::format("it is cut short: it has {} of its {}",
                                     formatCount(static_cast<std::int64_t>(m_input.bytes.size())),
                                     formatCount(static_cast<std::int64_t>(m_declaredBytes), "byte")));
    }
}

void SqliteReader::check(int status) const {
    if (m_exception) {
        std::rethrow_exception(m_exception);
    }
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE) {
        checkLength();
        throw InputError(fmt::format("it is a damaged SQLite database: {}",
                                     status == SQLITE_INTERRUPT
                                         ? "its rows have no end"
                                         : singleLine(shortened(sqlite3_errmsg(m_database.get()), 200))));
    }
}

} // namespace warpfit
