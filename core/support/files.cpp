#include "warpfit/support/files.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/folders.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

namespace warpfit {
namespace {

namespace fs = std::filesystem;

struct FileCloser {
    void operator()(std::FILE* file) const {
        if (file != stdin) {
            static_cast<void>(std::fclose(file));
        }
    }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

[[noreturn]] void throwSystemError(std::string_view action, const fs::path& path, int code) {
    throw InputError(fmt::format("cannot {} {}: {}", action, displayName(path), std::generic_category().message(code)));
}

bool writeTo(const File& file, std::string_view bytes) {
    return file && writeAll(fileno(file.get()), bytes);
}

/// Follows links, but stops at one that stands for an open descriptor.
fs::path endOfLinks(fs::path path) {
    constexpr int mostLinks = 40;
    std::error_code ignored;
    for (int link = 0; link < mostLinks && fs::is_symlink(path, ignored); ++link) {
        const fs::path folder = fs::canonical(fs::absolute(path).parent_path(), ignored);
        if (folder == fs::canonical("/proc/self/fd", ignored)) {
            return "/dev/fd" / path.filename();
        }
        path = folder / fs::read_symlink(path, ignored);
    }
    return path;
}

} // namespace

std::string displayName(const fs::path& path) {
    return path == "-" ? "standard input" : singleLine(path.string());
}

Stream fileStream(const fs::path& path, std::int64_t limitBytes) {
    const std::shared_ptr<std::FILE> file = File(path == "-" ? stdin : std::fopen(path.c_str(), "rbe"));
    if (!file) {
        throwSystemError("read", path, errno);
    }
    return [=, chunk = std::string(64 * kibibyte, '\0'), total = std::int64_t{0}]() mutable {
        const std::string_view piece(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
        if (std::ferror(file.get()) != 0) {
            throwSystemError("read", path, errno);
        }
        total += std::ssize(piece);
        if (total > limitBytes) {
            throw InputError(
                fmt::format("{} is larger than the limit of {}", displayName(path), formatBytes(limitBytes)));
        }
        return piece;
    };
}

bool writeAll(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = write(descriptor, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) {
            return false;
        }
        bytes.remove_prefix(std::max<ssize_t>(count, 0));
    }
    return true;
}

void writeFile(const fs::path& path, std::string_view bytes) {
    const fs::path target = endOfLinks(path);
    if (const auto descriptor = toInteger(target.filename().string());
        descriptor && target.parent_path() == "/dev/fd") {
        // The shell may have opened it to append, and what was printed before comes first.
        if (std::fflush(stdout) != 0 || !writeAll(static_cast<int>(*descriptor), bytes)) {
            throwSystemError("write", path, errno);
        }
        return;
    }
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        // A pipe or device must not be replaced by a file.
        if (!writeTo(File(std::fopen(path.c_str(), "wbe")), bytes)) {
            throwSystemError("write", path, errno);
        }
        return;
    }
    if (fs::exists(status) && access(path.c_str(), W_OK) != 0) {
        throwSystemError("write", path, errno);
    }
    const fs::path temporary = target.parent_path() / fmt::format(".warpfit-{:x}", std::random_device()());
    const File file(std::fopen(temporary.c_str(), "wbxe"));
    if (!file) {
        throwSystemError("write", path, errno);
    }
    if (fs::exists(status)) {
        fs::permissions(temporary, status.permissions(), ignored);
    }
    if (!writeTo(file, bytes) || fsync(fileno(file.get())) != 0 ||
        std::rename(temporary.c_str(), target.c_str()) != 0) {
        const int code = errno;
        fs::remove(temporary, ignored);
        throwSystemError("write", path, code);
    }
}

std::optional<fs::path> fileWrittenAt(const fs::path& path) {
    const fs::path target = endOfLinks(path);
    std::error_code ignored;
    return target.parent_path() == "/dev/fd" || fs::is_other(target, ignored) ? std::nullopt : std::optional(target);
}

void checkReplacesOnly(std::string_view format, const fs::path& path) {
    if (std::error_code ignored; !fileWrittenAt(path) || !fs::is_regular_file(path, ignored)) {
        return;
    }
    const Stream stream = fileStream(path, gibibyte);
    const std::string_view head = stream().substr(0, kibibyte);
    const std::string opening = replaced(head, " ", "");
    const std::size_t mark = opening.find(fmt::format(R"("format":"{}")", format));
    // It is the first member of the file's one object.
    if (!head.empty() && (mark == std::string::npos || trimmed(opening.substr(0, mark)) != "{")) {
        throw InputError(fmt::format("{} is no {}, and would be lost. Name another file, or remove it.",
                                     displayName(path), format.substr(format.find('-') + 1)));
    }
}

std::size_t changeStamp(const std::filesystem::path& path, const std::stop_token& stop) {
    const auto stampOf = [](const fs::path& each) {
        std::error_code ignored;
        return std::hash<std::string>()(fmt::format("{} {} {}", each.string(), fs::file_size(each, ignored),
                                                    fs::last_write_time(each, ignored).time_since_epoch().count()));
    };
    std::size_t stamp = stampOf(path);
    try {
        for (const fs::path& file : listFolder(path, stop).files) {
            if (stop.stop_requested()) {
                throw Cancelled();
            }
            stamp += stampOf(file);
        }
    } catch (const InputError&) { // NOLINT(bugprone-empty-catch): reading the folder says what is wrong with it
    }
    return stamp;
}

} // namespace warpfit
