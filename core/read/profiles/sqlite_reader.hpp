#pragma once

#include "warpfit/read/input_file.hpp"

#include <exception>
#include <set>

struct sqlite3;
struct sqlite3_stmt;

namespace warpfit {

/// Reads the plain tables of a SQLite database that is not trusted. It writes nothing to it or beside it, and
/// runs no view, trigger, virtual table or generated column.
/// All calls throw InputError, and what the input's onProgress throws.
class SqliteReader {
public:
    /// The rows of one table. It must not outlive its reader.
    class Rows {
    public:
        bool next();
        /// Starts again, for rows whose key is `key`.
        void findKey(std::int64_t key);

        // Absent or empty for NULL, and for a column that the table lacks.
        [[nodiscard]] std::optional<std::int64_t> integer(int column) const;
        [[nodiscard]] std::string_view text(int column) const;

    private:
        friend class SqliteReader;
        Rows(const SqliteReader& reader, const std::string& statement);

        const SqliteReader* m_reader;
        std::shared_ptr<sqlite3_stmt> m_statement;
    };

    explicit SqliteReader(const InputFile& input);
    SqliteReader(const SqliteReader&) = delete;
    SqliteReader& operator=(const SqliteReader&) = delete;

    [[nodiscard]] bool hasTable(std::string_view name) const { return m_tables.contains(name); }

    /// In the order of the file; none if the table is absent. The names are the caller's, never the file's.
    /// With a `key` column, rows come after findKey().
    [[nodiscard]] Rows select(std::string_view table, const std::vector<std::string_view>& columns,
                              std::string_view key = {}) const;

    /// Throws if the file is shorter than its header says, even where the rest could be read.
    void checkLength() const;

private:
    void readHeader();
    [[nodiscard]] bool isCut() const { return m_input.bytes.size() < m_declaredBytes; }
    /// False stops the statement.
    bool reportProgress() noexcept;
    void check(int status) const;

    const InputFile& m_input;
    std::uint64_t m_pageBytes = 0;
    std::uint64_t m_declaredBytes = 0;
    std::uint64_t m_steps = 0;
    std::exception_ptr m_exception; ///< It may not pass through SQLite's frames, so it waits here.
    std::shared_ptr<sqlite3> m_database;
    std::set<std::string, std::less<>> m_tables;
};

} // namespace warpfit
