#include "warpfit/replay/capture_place.hpp"

#include "warpfit/support/capture_folder.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/magic.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>

namespace warpfit {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view temporaryPrefix = "warpfit-temporary-capture-";

void removeAbandoned(const fs::path& parent) {
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(parent, ignored)) {
        struct stat status{};
        if (entry.path().filename().string().starts_with(temporaryPrefix) &&
            lstat(entry.path().c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid()) {
            const int marker = open((entry.path() / captureMarkerName).c_str(), O_RDWR | O_CLOEXEC);
            // One that is locked has been written to; an empty one may be about to be.
            if (flock(marker, LOCK_EX | LOCK_NB) == 0 && lseek(marker, 0, SEEK_END) > 0) {
                fs::remove_all(entry.path(), ignored);
            }
            close(marker);
        }
    }
}

/// Files there count against the program's own memory.
bool isInMemory(const fs::path& folder) {
    struct statfs status{};
    return statfs(folder.c_str(), &status) == 0 && status.f_type == TMPFS_MAGIC;
}

[[noreturn]] void refuseFolder(const fs::path& path, int code) {
    throw UnavailableError(
        fmt::format("cannot capture into {}: {}", displayName(path), std::generic_category().message(code)));
}

} // namespace

CapturePlace::CapturePlace(const std::optional<fs::path>& kept) : m_isKept(kept.has_value()) {
    std::error_code error;
    if (kept) {
        m_path = fs::absolute(*kept, error);
        m_wasThere = fs::exists(m_path, error);
        if (m_wasThere && (!fs::is_directory(m_path, error) || !fs::is_empty(m_path, error))) {
            throw InputError(displayName(*kept) + " is not empty; keep the capture in a new folder");
        }
        if ((m_wasThere ? chmod(m_path.c_str(), S_IRWXU) : mkdir(m_path.c_str(), S_IRWXU)) != 0) {
            refuseFolder(*kept, errno);
        }
    } else {
        fs::path parent = fs::temp_directory_path(error);
        if (error) {
            refuseFolder("TMPDIR", error.value());
        }
        if (constexpr const char* onDisk = "/var/tmp";
            parent == "/tmp" && isInMemory(parent) && access(onDisk, W_OK) == 0) {
            parent = onDisk;
        }
        removeAbandoned(parent);
        std::string name = (fs::absolute(parent, error) / temporaryPrefix).string() + "XXXXXX";
        if (mkdtemp(name.data()) == nullptr) {
            refuseFolder(parent, errno);
        }
        m_path = name;
    }
    m_marker = open((m_path / captureMarkerName).c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    flock(m_marker, LOCK_EX);
    if (m_marker < 0 || !writeAll(m_marker, "This folder holds a program's data, for warpfit-cli replay.\n")) {
        const int code = errno;
        close(m_marker);
        fs::remove(m_path / captureMarkerName, error);
        if (!m_wasThere) {
            fs::remove(m_path, error);
        }
        refuseFolder(m_path.parent_path(), code);
    }
}

CapturePlace::~CapturePlace() {
    std::error_code ignored;
    if (!m_isKept) {
        fs::remove_all(m_path, ignored);
    } else if (std::distance(fs::directory_iterator(m_path, ignored), {}) == 1) {
        fs::remove(m_path / captureMarkerName, ignored);
        if (!m_wasThere) {
            fs::remove(m_path, ignored);
        }
    }
    close(m_marker);
}

std::uint64_t CapturePlace::roomBytes(std::uint64_t wantedBytes) const {
    std::error_code ignored;
    return std::min<std::uint64_t>(wantedBytes,
                                   fs::space(m_path, ignored).available / 4 * (isInMemory(m_path) ? 1 : 3));
}

} // namespace warpfit
