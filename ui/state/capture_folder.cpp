#include "ui/state/capture_folder.hpp"

#include "ui/support/background.hpp"

namespace warpfit::ui {

CaptureFolder::CaptureFolder() : m_place(std::make_unique<CapturePlace>(std::nullopt)) {
    std::error_code ignored;
    m_path = weakly_canonical(m_place->path(), ignored) / "capture";
}

CaptureFolder::~CaptureFolder() {
    runUnwatched([place = m_place.release()] { delete place; }, Lane::Saving);
}

} // namespace warpfit::ui
