#include "ui/state/capture_folder.hpp"

#include "ui/support/background.hpp"
#include "ui/support/qt_text.hpp"
#include "warpfit/support/error.hpp"

namespace warpfit::ui {

CaptureFolder::CaptureFolder()
    : m_folder(std::make_unique<QTemporaryDir>(QDir::temp().filePath(QStringLiteral("warpfit-capture-XXXXXX")))) {
    if (!m_folder->isValid()) {
        throw InputError("cannot make a temporary folder for the capture: " + m_folder->errorString().toStdString());
    }
    m_path = toPath(QDir(m_folder->path()).canonicalPath());
}

CaptureFolder::~CaptureFolder() {
    runUnwatched([folder = m_folder.release()] { delete folder; }, Lane::Saving);
}

} // namespace warpfit::ui
