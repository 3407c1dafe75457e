#include "warpfit/formats/archive.hpp"

#include "warpfit/formats/input_limits.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <unistd.h>

#include <clocale>
#include <memory>

namespace warpfit {
namespace {

constexpr std::size_t headBytes = 4096;
constexpr std::size_t chunkBytes = mebibyte;

/// libarchive converts names to the thread's locale, and drops those that do not fit it.
class Utf8Names {
public:
    Utf8Names() : m_previous(uselocale(utf8())) {}
    ~Utf8Names() { uselocale(m_previous); }
    Utf8Names(const Utf8Names&) = delete;
    Utf8Names& operator=(const Utf8Names&) = delete;

private:
    static locale_t utf8() {
        static const auto locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
        return locale;
    }

    locale_t m_previous;
};

class ArchiveReader {
public:
    ArchiveReader(const Bytes& bytes, const ArchiveVisitor& visitor) : m_bytes(bytes), m_visitor(visitor) {
        archive_read_support_format_ar(handle());
        archive_read_support_format_zip(handle());
        std::string unused;
        const int status = bytes.isInMemory()
                               ? archive_read_open_memory(handle(), bytes.view(unused).data(), bytes.size())
                               : openDescriptor();
        if (status != ARCHIVE_OK) {
            throwDamaged();
        }
    }

    void readAll() {
        archive_entry* entry = nullptr;
        for (std::uint64_t count = 1;; ++count) {
            const int status = archive_read_next_header(handle(), &entry);
            if (status == ARCHIVE_EOF) {
                return;
            }
            if (status < ARCHIVE_WARN) {
                throwDamaged();
            }
            input_limits::check(count, input_limits::members, "members");
            readMember(entry);
            input_limits::check(m_unpackedBytes, input_limits::archiveBytes, "unpacked bytes");
        }
    }

private:
    [[nodiscard]] archive* handle() const { return m_archive.get(); }

    int openDescriptor() {
        lseek(m_bytes.descriptor(), 0, SEEK_SET);
        return archive_read_open_fd(handle(), m_bytes.descriptor(), 64 * kibibyte);
    }

    [[noreturn]] void throwDamaged() const {
        const char* reason = archive_error_string(handle());
        throw InputError(fmt::format("it is truncated or corrupt ({})",
                                     trimmed(singleLine(reason != nullptr ? reason : "it ends early"))));
    }

    /// False at the member's end.
    bool append(std::string& contents, std::size_t count) {
        m_visitor.onProgress(static_cast<double>(archive_filter_bytes(handle(), -1)) /
                             static_cast<double>(m_bytes.size()));
        const la_ssize_t read = archive_read_data(handle(), m_chunk.data(), count);
        if (read < 0) {
            throwDamaged();
        }
        m_unpackedBytes += static_cast<std::uint64_t>(read);
        input_limits::check(contents.size() + static_cast<std::size_t>(read), input_limits::memberBytes,
                            "bytes in a member");
        contents.append(m_chunk.data(), static_cast<std::size_t>(read));
        return read > 0;
    }

    void readMember(archive_entry* entry) {
        const char* path = archive_entry_pathname(entry);
        const std::string name = path != nullptr ? path : "unnamed";
        const auto size = static_cast<std::uint64_t>(archive_entry_size(entry));
        std::string contents;
        try {
            if (!append(contents, headBytes) || !m_visitor.wants(contents, size)) {
                return;
            }
            input_limits::check(size, input_limits::memberBytes, "bytes in a member");
            // Deflate packs at most about 1,000 to 1, so a larger claim gets no memory in advance.
            contents.reserve(std::min(size, m_bytes.size() * 1024));
            while (append(contents, chunkBytes)) {
            }
        } catch (const InputError& error) {
            m_visitor.onDamagedMember(name, error.what());
            return;
        }
        m_visitor.onMember(name, Bytes(std::move(contents)));
    }

    Utf8Names m_names;
    const Bytes& m_bytes;
    const ArchiveVisitor& m_visitor;
    std::unique_ptr<archive, int (*)(archive*)> m_archive{archive_read_new(), archive_read_free};
    std::string m_chunk = std::string(chunkBytes, '\0');
    std::uint64_t m_unpackedBytes = 0;
};

} // namespace

bool isArchive(std::string_view head) {
    return head.starts_with("!<arch>\n") || head.starts_with("PK\x03\x04");
}

void forEachMember(const Bytes& archive, const ArchiveVisitor& visitor) {
    ArchiveReader(archive, visitor).readAll();
}

} // namespace warpfit
