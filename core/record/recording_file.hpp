#pragma once

#include "warpfit/documents/recording.hpp"

#include <filesystem>

namespace warpfit {

/// Where one run's recording goes. A run without launches leaves an earlier recording in place, and one that is not
/// whole leaves it beside its own.
class RecordingFile {
public:
    /// Takes the place for this run. Throws UnavailableError if it cannot be written or another run has it, and
    /// InputError if it holds something else.
    explicit RecordingFile(std::filesystem::path path);
    ~RecordingFile();
    RecordingFile(const RecordingFile&) = delete;
    RecordingFile& operator=(const RecordingFile&) = delete;

    /// Throws InputError if it is not saved. Without `isFinished` it does not count as whole.
    void save(const Recording& recording, bool isFinished = true);
    /// A pipe takes one recording only.
    [[nodiscard]] bool canSaveAgain() const { return m_target.has_value(); }
    /// Where the earlier recording is kept; absent if none is.
    [[nodiscard]] std::optional<std::filesystem::path> keptEarlier() const;

private:
    struct Worth {
        bool isWhole = false;
        double calls = 0;

        auto operator<=>(const Worth&) const = default;
    };

    static Worth worthOf(const Recording& recording);
    static Worth worthOfFile(const std::filesystem::path& path);
    void lock(const std::filesystem::path& target);

    std::filesystem::path m_path;
    std::optional<std::filesystem::path> m_target; ///< At the end of links. Absent for a pipe or device.
    std::filesystem::path m_previous;
    std::filesystem::path m_lock;
    int m_lockDescriptor = -1;
    Worth m_earlier; ///< Until the first save.
};

} // namespace warpfit
