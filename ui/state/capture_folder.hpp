#pragma once

#include "warpfit/replay/capture_place.hpp"

#include <filesystem>
#include <memory>

namespace warpfit::ui {

/// A private temporary folder for captured launches, which hold the user's data. It goes with this object: off the GUI
/// thread, since it can be large, but before the program ends. After a crash, the next capture removes it.
class CaptureFolder {
public:
    /// Throws UnavailableError.
    CaptureFolder();
    ~CaptureFolder();
    CaptureFolder(const CaptureFolder&) = delete;
    CaptureFolder& operator=(const CaptureFolder&) = delete;

    /// For --keep-capture, which makes it.
    [[nodiscard]] const std::filesystem::path& path() const { return m_path; }

private:
    std::unique_ptr<CapturePlace> m_place;
    std::filesystem::path m_path;
};

using CaptureFolderPointer = std::shared_ptr<const CaptureFolder>;

} // namespace warpfit::ui
