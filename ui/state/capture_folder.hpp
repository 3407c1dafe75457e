#pragma once

#include <QTemporaryDir>

#include <filesystem>
#include <memory>

namespace warpfit::ui {

/// A private temporary folder for captured launches, which hold the user's data. It goes with this object: off the GUI
/// thread, since it can be large, but before the program ends.
class CaptureFolder {
public:
    /// Throws InputError.
    CaptureFolder();
    ~CaptureFolder();
    CaptureFolder(const CaptureFolder&) = delete;
    CaptureFolder& operator=(const CaptureFolder&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return m_path; }

private:
    std::unique_ptr<QTemporaryDir> m_folder;
    std::filesystem::path m_path;
};

using CaptureFolderPointer = std::shared_ptr<const CaptureFolder>;

} // namespace warpfit::ui
