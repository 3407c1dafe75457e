#include "warpfit/read/readers.hpp"
#include "warpfit/read/registry.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <unistd.h>

#include <clocale>
#include <memory>
#include <utility>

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
    ArchiveReader(const InputFile& input, Sink& sink) : m_input(input), m_bytes(input.bytes), m_sink(sink) {
        archive_read_support_format_ar(handle());
        archive_read_support_format_tar(handle());
        archive_read_support_format_zip(handle());
        std::string unused;
        const int status = m_bytes.isInMemory()
                               ? archive_read_open_memory(handle(), m_bytes.view(unused).data(), m_bytes.size())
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
            const auto type = archive_entry_filetype(entry);
            if (type != AE_IFDIR && type != AE_IFLNK && archive_entry_hardlink(entry) == nullptr) {
                readMember(entry);
            }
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

    /// Empty at the member's end.
    std::string_view readPiece(std::size_t mostBytes) {
        m_input.onProgress(static_cast<double>(archive_filter_bytes(handle(), -1)) /
                           static_cast<double>(m_bytes.size()));
        const la_ssize_t read = archive_read_data(handle(), m_chunk.data(), mostBytes);
        if (read < 0) {
            throwDamaged();
        }
        m_unpackedBytes += static_cast<std::uint64_t>(read);
        return {m_chunk.data(), static_cast<std::size_t>(read)};
    }

    void readMember(archive_entry* entry) {
        const char* path = archive_entry_pathname(entry);
        InputFile member{.name = fmt::format("{}({})", m_input.name, singleLine(path != nullptr ? path : "unnamed")),
                         .isChosen = false,
                         .nesting = m_input.nesting + 1,
                         .onProgress = [this](double) { m_input.onProgress(0); }};
        try {
            std::string_view head = readPiece(headBytes);
            // The start is enough to say that a member is of no known kind.
            const bool isWanted = mayBeReadable(head);
            input_limits::check(isWanted ? archive_entry_size(entry) : 0, input_limits::memberBytes,
                                "bytes in a member");
            const Stream pieces = [&] {
                return head.empty() && isWanted ? readPiece(chunkBytes) : std::exchange(head, {});
            };
            member.bytes = Bytes::collect(limited(pieces, input_limits::memberBytes, "bytes in a member"));
        } catch (const InputError& error) {
            m_sink.fail(member.name, error.what());
            return;
        }
        readInput(member, m_sink);
    }

    Utf8Names m_names;
    const InputFile& m_input;
    const Bytes& m_bytes;
    Sink& m_sink;
    std::unique_ptr<archive, int (*)(archive*)> m_archive{archive_read_new(), archive_read_free};
    std::string m_chunk = std::string(chunkBytes, '\0');
    std::uint64_t m_unpackedBytes = 0;
};

} // namespace

bool isArchive(std::string_view head) {
    constexpr std::size_t tarMarkOffset = 257;
    return head.starts_with("!<arch>\n") || head.starts_with("PK\x03\x04") ||
           (head.size() > tarMarkOffset && head[tarMarkOffset - 1] == '\0' &&
            head.substr(tarMarkOffset).starts_with("ustar"));
}

void readArchive(const InputFile& input, Sink& sink) {
    input_limits::check(input.nesting + 1, input_limits::archiveNesting, "archives within each other");
    if (isWindowsLibrary(input.bytes)) {
        readWindowsLibrary(input, sink);
    } else {
        ArchiveReader(input, sink).readAll();
    }
}

} // namespace warpfit
