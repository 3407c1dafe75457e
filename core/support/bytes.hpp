#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace warpfit {

/// A range of a file or of memory, cheap to copy and safe to read from several threads.
/// Files are read, not mapped, so a build that rewrites one causes an error and no crash.
class Bytes {
public:
    explicit Bytes(std::string contents = {});

    /// A pipe, or standard input for "-", is read whole, up to `streamLimitBytes`. Throws InputError.
    static Bytes open(const std::filesystem::path& path, std::int64_t streamLimitBytes);
    /// Joins pieces until an empty one comes. Past 32 MiB they go to a temporary file that has no name.
    static Bytes collect(const std::function<std::string_view()>& nextPiece);

    [[nodiscard]] std::uint64_t size() const { return m_size; }
    [[nodiscard]] bool isInMemory() const { return descriptor() < 0; }
    /// Of the whole file, or -1.
    [[nodiscard]] int descriptor() const;

    // These throw InputError for a range past the end.
    [[nodiscard]] Bytes slice(std::uint64_t offset, std::uint64_t size) const;
    /// The whole range. It points into memory that this holds, or into `buffer`, which is reused.
    std::string_view view(std::string& buffer) const;
    /// At most `size` bytes from `offset`.
    [[nodiscard]] std::string peek(std::uint64_t offset, std::uint64_t size) const;

private:
    struct Store;

    std::shared_ptr<Store> m_store;
    std::uint64_t m_offset = 0;
    std::uint64_t m_size = 0;
};

/// The little-endian integer at `offset`. Throws InputError if `bytes` ends before it does.
std::uint64_t integerAt(std::string_view bytes, std::size_t offset, std::size_t width);

} // namespace warpfit
