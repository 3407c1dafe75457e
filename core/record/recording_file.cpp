#include "warpfit/record/recording_file.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/input_limits.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace warpfit {
namespace {

[[noreturn]] void throwUnwritable(const std::filesystem::path& path, int code) {
    throw UnavailableError(
        fmt::format("cannot write {}: {}", displayName(path), std::generic_category().message(code)));
}

bool isLinked(int descriptor) {
    struct stat status{};
    return fstat(descriptor, &status) == 0 && status.st_nlink > 0;
}

} // namespace

RecordingFile::RecordingFile(std::filesystem::path path) : m_path(std::move(path)), m_target(fileWrittenAt(m_path)) {
    if (std::error_code ignored; is_directory(m_path, ignored)) {
        throwUnwritable(m_path, EISDIR);
    }
    if (access(m_path.c_str(), W_OK) != 0 && errno != ENOENT) {
        throwUnwritable(m_path, errno);
    }
    if (m_target) {
        m_previous = m_target->string().append(earlierRecordingSuffix);
        checkReplacesOnly(recordingFormat, m_path);
        checkReplacesOnly(recordingFormat, m_previous);
        lock(*m_target);
        m_earlier = worthOfFile(m_path);
    }
}

RecordingFile::~RecordingFile() {
    if (m_lockDescriptor >= 0) {
        // A forked process may have removed it already, and another run may have made a new one.
        if (isLinked(m_lockDescriptor)) {
            unlink(m_lock.c_str());
        }
        close(m_lockDescriptor);
    }
}

void RecordingFile::lock(const std::filesystem::path& target) {
    m_lock = target.parent_path() / fmt::format(".{}.lock", target.filename().string());
    // The run before removes its lock, perhaps just after it was opened here.
    while (!isLinked(m_lockDescriptor)) {
        close(m_lockDescriptor);
        m_lockDescriptor = open(m_lock.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, DEFFILEMODE);
        if (m_lockDescriptor < 0) {
            throwUnwritable(m_path, errno);
        }
        // Some network file systems have no locks, and recording there goes on.
        if (flock(m_lockDescriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            close(m_lockDescriptor);
            throw UnavailableError(
                fmt::format("another run is recording to {}. Give each its own -o.", displayName(m_path)));
        }
    }
}

RecordingFile::Worth RecordingFile::worthOf(const Recording& recording) {
    Worth worth{recording.isWhole() && !recording.groups.empty()};
    for (const RecordedGroup& group : recording.groups) {
        worth.calls += static_cast<double>(group.tally.calls);
    }
    return worth;
}

RecordingFile::Worth RecordingFile::worthOfFile(const std::filesystem::path& path) {
    Worth worth;
    try {
        if (std::error_code ignored; is_regular_file(path, ignored)) {
            forEachRecording(Lines(fileStream(path, input_limits::recordingBytes)),
                             [&worth](const Recording& recording) { worth = worthOf(recording); });
        }
    } catch (const InputError&) {
        // It may be of a newer version.
        return {true, 1};
    }
    return worth;
}

void RecordingFile::save(const Recording& recording, bool isFinished) {
    Worth worth = worthOf(recording);
    worth.isWhole = worth.isWhole && isFinished;
    // The command itself may have written there.
    checkReplacesOnly(recordingFormat, m_path);
    if (m_earlier.calls > 0) {
        if (worth.calls == 0) {
            throw InputError(fmt::format("it has no launch, so {} stays as it was", displayName(m_path)));
        }
        if (std::error_code ignored;
            !worth.isWhole && exists(m_path, ignored) && m_earlier >= worthOfFile(m_previous)) {
            writeFile(m_previous, readFile(m_path, input_limits::recordingBytes));
            permissions(m_previous, status(m_path, ignored).permissions(), ignored);
        }
    }
    writeFile(m_path, writeRecording(recording));
    m_earlier = {};
    if (worth.isWhole && m_target) {
        unlink(m_previous.c_str());
    }
}

std::optional<std::filesystem::path> RecordingFile::keptEarlier() const {
    std::error_code ignored;
    return m_target && exists(m_previous, ignored) ? std::optional(m_previous) : std::nullopt;
}

} // namespace warpfit
