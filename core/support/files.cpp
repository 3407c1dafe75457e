#include "warpfit/support/files.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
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

bool writeAll(const File& file, std::string_view bytes) {
    return file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
           std::fflush(file.get()) == 0;
}

} // namespace

std::string displayName(const fs::path& path) {
    return path == "-" ? "standard input" : singleLine(path.string());
}

std::string readFile(const fs::path& path, std::int64_t limitBytes) {
    const File file(path == "-" ? stdin : std::fopen(path.c_str(), "rbe"));
    if (!file) {
        throwSystemError("read", path, errno);
    }
    std::string bytes;
    std::array<char, 64 * kibibyte> chunk{};
    while (std::feof(file.get()) == 0) {
        bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
        if (std::ferror(file.get()) != 0) {
            throwSystemError("read", path, errno);
        }
        if (std::ssize(bytes) > limitBytes) {
            throw InputError(
                fmt::format("{} is larger than the limit of {}", displayName(path), formatBytes(limitBytes)));
        }
    }
    return bytes;
}

void writeFile(const fs::path& path, std::string_view bytes) {
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        // A pipe or device must not be replaced by a file.
        if (!writeAll(File(std::fopen(path.c_str(), "wbe")), bytes)) {
            throwSystemError("write", path, errno);
        }
        return;
    }
    if (fs::exists(status) && access(path.c_str(), W_OK) != 0) {
        throwSystemError("write", path, errno);
    }
    const fs::path target = fs::exists(status) ? fs::canonical(path, ignored) : path;
    const fs::path temporary = target.parent_path() / fmt::format(".warpfit-{:x}", std::random_device()());
    const File file(std::fopen(temporary.c_str(), "wbxe"));
    if (!file) {
        throwSystemError("write", path, errno);
    }
    if (fs::exists(status)) {
        fs::permissions(temporary, status.permissions(), ignored);
    }
    if (!writeAll(file, bytes) || fsync(fileno(file.get())) != 0 ||
        std::rename(temporary.c_str(), target.c_str()) != 0) {
        const int code = errno;
        fs::remove(temporary, ignored);
        throwSystemError("write", path, code);
    }
}

std::size_t changeStamp(const std::filesystem::path& path, const std::stop_token& stop) {
    namespace fs = std::filesystem;
    const auto stampOf = [](const fs::path& each) {
        std::error_code ignored;
        return std::hash<std::string>()(fmt::format("{} {} {}", each.string(), fs::file_size(each, ignored),
                                                    fs::last_write_time(each, ignored).time_since_epoch().count()));
    };
    std::size_t stamp = stampOf(path);
    std::error_code error;
    for (fs::recursive_directory_iterator each(path, fs::directory_options::skip_permission_denied, error);
         !error && each != fs::recursive_directory_iterator() && !stop.stop_requested(); each.increment(error)) {
        stamp += stampOf(each->path());
    }
    return stamp;
}

} // namespace warpfit
