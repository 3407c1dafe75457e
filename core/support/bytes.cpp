#include "warpfit/support/bytes.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/numbers.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace warpfit {
namespace {

[[noreturn]] void throwTruncated() {
    throw InputError("it is truncated or corrupt: a part of it lies past its end");
}

} // namespace

struct Bytes::Store {
    std::string memory;
    int descriptor = -1;

    Store() = default;
    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;
    ~Store() {
        if (descriptor >= 0) {
            close(descriptor);
        }
    }
};

Bytes::Bytes(std::string contents) : m_store(std::make_shared<Store>()), m_size(contents.size()) {
    m_store->memory = std::move(contents);
}

Bytes Bytes::open(const std::filesystem::path& path, std::int64_t streamLimitBytes) {
    std::error_code ignored;
    if (path != "-" && std::filesystem::is_regular_file(path, ignored)) {
        Bytes bytes;
        bytes.m_store->descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
        struct stat status{};
        if (fstat(bytes.descriptor(), &status) == 0) {
            bytes.m_size = static_cast<std::uint64_t>(status.st_size);
            return bytes;
        }
    }
    // This also words the error for a file that cannot be opened.
    return collect(fileStream(path, streamLimitBytes));
}

Bytes Bytes::collect(const std::function<std::string_view()>& nextPiece) {
    constexpr std::size_t mostMemoryBytes = 32 * mebibyte;
    Bytes bytes;
    Store& store = *bytes.m_store;
    for (std::string_view piece = nextPiece(); !piece.empty(); piece = nextPiece()) {
        bytes.m_size += piece.size();
        if (bytes.m_size <= mostMemoryBytes) {
            store.memory += piece;
            continue;
        }
        if (bytes.isInMemory()) {
            std::error_code ignored;
            std::string name = std::filesystem::temp_directory_path(ignored) / "warpfit-XXXXXX";
            store.descriptor = mkostemp(name.data(), O_CLOEXEC);
            unlink(name.c_str());
        }
        if (!writeAll(store.descriptor, std::exchange(store.memory, {})) || !writeAll(store.descriptor, piece)) {
            throw InputError("it is too large for memory, and the temporary folder does not take it; set TMPDIR");
        }
    }
    return bytes;
}

int Bytes::descriptor() const {
    return m_store->descriptor;
}

Bytes Bytes::slice(std::uint64_t offset, std::uint64_t size) const {
    if (offset > m_size || size > m_size - offset) {
        throwTruncated();
    }
    Bytes part = *this;
    part.m_offset += offset;
    part.m_size = size;
    return part;
}

std::string_view Bytes::view(std::string& buffer) const {
    if (isInMemory()) {
        return std::string_view(m_store->memory).substr(m_offset, m_size);
    }
    buffer.resize(std::max<std::size_t>(buffer.size(), m_size));
    for (std::uint64_t done = 0; done < m_size;) {
        const ssize_t count =
            pread(descriptor(), buffer.data() + done, m_size - done, static_cast<off_t>(m_offset + done));
        if (count <= 0) {
            throw InputError("it changed or failed while it was being read");
        }
        done += static_cast<std::uint64_t>(count);
    }
    return {buffer.data(), m_size};
}

std::string Bytes::peek(std::uint64_t offset, std::uint64_t size) const {
    std::string buffer;
    return std::string(slice(offset, std::min(size, m_size - std::min(offset, m_size))).view(buffer));
}

std::uint64_t integerAt(std::string_view bytes, std::size_t offset, std::size_t width) {
    if (offset > bytes.size() || width > bytes.size() - offset) {
        throwTruncated();
    }
    std::uint64_t value = 0;
    for (std::size_t i = width; i-- > 0;) {
        value = (value << 8U) | static_cast<unsigned char>(bytes[offset + i]);
    }
    return value;
}

} // namespace warpfit
