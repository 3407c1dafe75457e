#pragma once

#include <filesystem>
#include <optional>

namespace warpfit {

/// The folder that a run's captures go to. They hold the user's data, so only that user can read it.
class CapturePlace {
public:
    /// `kept` must be new or empty. Without it the folder is temporary, and those that killed runs have left are
    /// removed. Throws InputError and UnavailableError.
    explicit CapturePlace(const std::optional<std::filesystem::path>& kept);
    /// It removes a temporary one, and a kept one that got nothing.
    ~CapturePlace();
    CapturePlace(const CapturePlace&) = delete;
    CapturePlace& operator=(const CapturePlace&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return m_path; }
    [[nodiscard]] bool isKept() const { return m_isKept; }
    /// At most `wantedBytes`, and not all that is free.
    [[nodiscard]] std::uint64_t roomBytes(std::uint64_t wantedBytes) const;

private:
    std::filesystem::path m_path;
    bool m_isKept;
    bool m_wasThere = false;
    int m_marker = -1; ///< Locked while a run uses the folder.
};

} // namespace warpfit
