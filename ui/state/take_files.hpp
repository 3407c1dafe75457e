#pragma once

#include "ui/state/incoming_files.hpp"
#include "ui/state/window_request.hpp"
#include "ui/state/workbench.hpp"

namespace warpfit::ui {

/// Opens and selects what the files hold. Returns the name of the page that suits them best, or nothing.
QString takeFiles(Workbench& workbench, const IncomingFiles& files, const WindowRequest& request);

} // namespace warpfit::ui
